/* Parses PTX. It is lax about what it accepts: ptxas is the judge of that. */
#include <ctype.h>
#include <stdio.h>

#include "kernel.h"

#define SEPARATORS " \t\n,()[]{}"

static struct CUmod_st {
    cuda_module next;
    char *text; /* which names point into */
    cuda_function functions;
} *modules;

static char *next_word(char **text)
{
    *text += strspn(*text, SEPARATORS);
    char *word = *text;
    *text += strcspn(word, SEPARATORS);
    if (**text)
        *(*text)++ = '\0';
    return word;
}

static int slot_named(cuda_function function, const char *name)
{
    for (int i = 0; i < function->slot_count; i++)
        if (strcmp(function->slot_names[i], name) == 0)
            return i;
    if (function->slot_count == MOST_SLOTS)
        fault("kernel %s has too many names", function->name);
    function->slot_names[function->slot_count] = name;
    function->slots[function->slot_count] = isdigit(*name) ? strtoull(name, NULL, 0) : 0xa5a5a5a5;
    return function->slot_count++;
}

/* From a type such as ".u32". */
static int size_of(const char *type)
{
    return (int)strtol(type + 2, NULL, 10) / 8;
}

static bool parse_opcode(char *word, struct instruction *instruction)
{
#define OPCODE_TEXT(opcode, text) [opcode] = text,
    static const char *const texts[] = {OPCODES(OPCODE_TEXT)};
    char *type = strrchr(word, '.');
    if (type && isdigit(type[2])) {
        instruction->type = type[1];
        instruction->size = size_of(type);
        *type = '\0';
    }
    for (instruction->opcode = 0; instruction->opcode < COUNT_OF(texts); instruction->opcode++)
        if (strcmp(texts[instruction->opcode], word) == 0)
            return true;
    fprintf(stderr, "test driver: the instruction \"%s\" is not implemented\n", word);
    return false;
}

static bool parse_statement(cuda_function function, char *text)
{
    char *word = next_word(&text);
    for (; strchr(word, ':'); word = next_word(&text))
        function->slots[slot_named(function, strsep(&word, ":"))] = function->length;
    if (!*word || strcmp(word, ".reg") == 0)
        return true;

    struct instruction instruction = {.guard = SLOT_TRUE};
    if (*word == '@') {
        instruction.guard = slot_named(function, word + 1);
        word = next_word(&text);
    }
    if (!parse_opcode(word, &instruction))
        return false;
    for (size_t i = 0; i < COUNT_OF(instruction.operands) && *(word = next_word(&text)); i++) {
        instruction.operands[i] = slot_named(function, strsep(&word, "+"));
        if (word)
            instruction.displacement = strtoull(word, NULL, 0);
    }
    function->code = resized(function->code, function->length + 1, sizeof instruction);
    function->code[function->length++] = instruction;
    return true;
}

static bool parse_function(cuda_function function, char *text)
{
    char *header = strsep(&text, "{");
    function->name = next_word(&header);
    while (strcmp(next_word(&header), ".param") == 0) {
        REQUIRE(function->parameter_count < MOST_ARGUMENTS, false);
        function->parameter_sizes[function->parameter_count++] = size_of(next_word(&header));
        slot_named(function, next_word(&header));
    }
    while (text)
        REQUIRE(parse_statement(function, strsep(&text, ";")), false);
    return true;
}

/* The real driver may wait for the context's streams while it loads code, so this one does. */
cuda_result cuModuleLoadData(cuda_module *module, const void *image)
{
    ENTER_CONTEXT();
    TRY(capture_permit_unsafe_call());
    queues_drain(current_context());
    *module = modules = NEW(struct CUmod_st, modules, .text = strdup(image));
    for (char *entry = modules->text; (entry = strstr(entry, ".entry"));) {
        char *end = strstr(entry, "\n}");
        REQUIRE(end, CUDA_ERROR_INVALID_PTX);
        *end = '\0';
        modules->functions = NEW(struct CUfunc_st, modules->functions, .context = current_context(),
                                 .slot_names = {"1", "%ctaid.x", "%nctaid.x", "%tid.x", "%ntid.x"},
                                 .slots = {[SLOT_TRUE] = 1}, .slot_count = SLOT_PARAMETERS);
        REQUIRE(parse_function(modules->functions, entry + strlen(".entry")),
                CUDA_ERROR_INVALID_PTX);
        entry = end + 1;
    }
    return modules->functions ? CUDA_SUCCESS : CUDA_ERROR_INVALID_PTX;
}

cuda_result cuModuleGetFunction(cuda_function *function, cuda_module module, const char *name)
{
    for (*function = module->functions; *function; *function = (*function)->next)
        if (strcmp((*function)->name, name) == 0)
            return CUDA_SUCCESS;
    return CUDA_ERROR_NOT_FOUND;
}
