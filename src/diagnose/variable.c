#include "diagnose/variable.h"

#include <dwarf.h>
#include <search.h>
#include <stdlib.h>
#include <unwind.h>

#include "base/memory.h"
#include "base/site.h"
#include "diagnose/source.h"

/* DWARF's numbers for the two registers that a frame's variables are found from. */
#if defined(__x86_64__)
#define FRAME_POINTER 6
#define STACK_POINTER 7
#elif defined(__aarch64__)
#define FRAME_POINTER 29
#define STACK_POINTER 31
#else
#define FRAME_POINTER (-1)
#define STACK_POINTER (-2)
#endif

/* Off the stack, nothing tells where a piece of memory ends. */
#define UNKNOWN_REGION_SIZE ((uintptr_t)MIB)

enum anchor {
    ANCHOR_NONE,
    ANCHOR_ABSOLUTE,
    ANCHOR_FRAME_ADDRESS,
    ANCHOR_FRAME_POINTER,
    ANCHOR_STACK_POINTER,
    ANCHORS,
};

struct position {
    enum anchor anchor;
    int64_t offset;
};

/* The variables in scope at one instruction, outermost first. */
struct scope {
    uintptr_t instruction;
    Dwarf_Addr bias;
    struct declaration {
        enum anchor anchor;
        struct variable variable; /* its start is from the anchor */
        bool is_passed_pointer;   /* to the call at this instruction */
    } *entries;
    size_t count, capacity;
    bool passes_pointers;
};

static void *scopes; /* a tsearch() tree */

static enum anchor anchor_of_register(int number)
{
    return number == FRAME_POINTER   ? ANCHOR_FRAME_POINTER
           : number == STACK_POINTER ? ANCHOR_STACK_POINTER
                                     : ANCHOR_NONE;
}

/* Only a location of one step is understood, which is what a variable with an address has. */
static struct position read_position(Dwarf_Die *die, unsigned name, const struct scope *scope,
                                     struct position frame_base)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *step = NULL;
    size_t steps = 0;
    if (!libdw.dwarf_attr_integrate(die, name, &attribute) ||
        libdw.dwarf_getlocation_addr(&attribute, scope->instruction - scope->bias, &step, &steps,
                                     1) != 1 ||
        steps != 1)
        return (struct position){ANCHOR_NONE, 0};
    int64_t number = (int64_t)step->number;
    if (step->atom == DW_OP_addr)
        return (struct position){ANCHOR_ABSOLUTE, number + (int64_t)scope->bias};
    if (step->atom == DW_OP_fbreg)
        return (struct position){frame_base.anchor, frame_base.offset + number};
    if (step->atom == DW_OP_call_frame_cfa)
        return (struct position){ANCHOR_FRAME_ADDRESS, 0};
    if (name == DW_AT_frame_base && step->atom >= DW_OP_reg0 && step->atom <= DW_OP_reg31)
        return (struct position){anchor_of_register(step->atom - DW_OP_reg0), 0};
    if (step->atom >= DW_OP_breg0 && step->atom <= DW_OP_breg31)
        return (struct position){anchor_of_register(step->atom - DW_OP_breg0), number};
    return (struct position){ANCHOR_NONE, 0};
}

/* Of `die`, without typedefs and qualifiers. Returns its size, or 0 if that is unknown. */
static int64_t read_type(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    Dwarf_Word size = 0;
    bool is_known =
        libdw.dwarf_formref_die(libdw.dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
        libdw.dwarf_peel_type(type, type) == 0 && libdw.dwarf_aggregate_size(type, &size) == 0;
    return is_known ? (int64_t)size : 0;
}

static int64_t read_number(Dwarf_Die *die, unsigned name, int64_t if_missing)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return libdw.dwarf_formudata(libdw.dwarf_attr_integrate(die, name, &attribute), &number) == 0
               ? (int64_t)number
               : if_missing;
}

static void add_variable(struct scope *scope, Dwarf_Die *die, struct position frame_base)
{
    struct position position = read_position(die, DW_AT_location, scope, frame_base);
    struct variable variable = {.name = libdw.dwarf_diename(die), .start = position.offset};
    if (position.anchor == ANCHOR_NONE || !variable.name ||
        !(variable.size = read_type(die, &variable.type)))
        return;
    scope->entries =
        memory_grow(scope->entries, &scope->capacity, scope->count + 1, sizeof *scope->entries);
    scope->entries[scope->count++] = (struct declaration){position.anchor, variable, false};
}

#define FOR_EACH_CHILD(child, parent)                             \
    for (int ended = libdw.dwarf_child(parent, &(child)); !ended; \
         ended = libdw.dwarf_siblingof(&(child), &(child)))

static void read_scope(struct scope *scope, Dwarf_Die *parent, struct position frame_base)
{
    Dwarf_Die child;
    FOR_EACH_CHILD(child, parent)
    {
        int tag = libdw.dwarf_tag(&child);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
            add_variable(scope, &child, frame_base);
        else if (tag == DW_TAG_namespace)
            read_scope(scope, &child, frame_base);
        else if (libdw.dwarf_haspc(&child, scope->instruction - scope->bias) > 0)
            read_scope(scope, &child,
                       tag == DW_TAG_subprogram
                           ? read_position(&child, DW_AT_frame_base, scope, frame_base)
                           : frame_base);
    }
}

/* Its value alone would not do: a pointer to freed memory often equals a new one of another type.
 */
static void mark_passed_pointers(struct scope *scope, Dwarf_Die *unit)
{
    char *line = source_line(unit, scope->instruction - scope->bias);
    for (struct declaration *it = scope->entries; line && it < scope->entries + scope->count;
         it++) {
        it->is_passed_pointer = libdw.dwarf_tag(&it->variable.type) == DW_TAG_pointer_type &&
                                source_passes(line, it->variable.name);
        scope->passes_pointers |= it->is_passed_pointer;
    }
    free(line);
}

static const struct scope *latest_scope;

static int compare_scopes(const void *first, const void *second)
{
    uintptr_t a = ((const struct scope *)first)->instruction;
    uintptr_t b = ((const struct scope *)second)->instruction;
    return ORDER(a, b);
}

static const struct scope *scope_at(uintptr_t return_address)
{
    struct scope wanted = {.instruction = return_address - 1};
    if (latest_scope && latest_scope->instruction == wanted.instruction)
        return latest_scope;
    struct scope **known = tfind(&wanted, &scopes, compare_scopes);
    if (known)
        return latest_scope = *known;
    struct scope *scope = memory_copy(&wanted, 1, sizeof wanted);
    Dwarf_Die *unit = debuginfo_unit(scope->instruction, &scope->bias);
    if (unit) {
        read_scope(scope, unit, (struct position){ANCHOR_NONE, 0});
        mark_passed_pointers(scope, unit);
    }
    tsearch(scope, &scopes, compare_scopes);
    return scope;
}

static void free_scope(void *scope)
{
    free(((struct scope *)scope)->entries);
    free(scope);
}

void variables_close(void)
{
    tdestroy(scopes, free_scope);
    scopes = NULL;
    latest_scope = NULL;
}

struct frame {
    uintptr_t address, caller; /* the frame is wanted that holds the one, or goes on at the other */
    uintptr_t return_address;
    uintptr_t anchors[ANCHORS];
};

/* The unwinder's "frame address" is that of the callee, and so this frame's stack pointer. */
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument)
{
    struct frame *frame = argument;
    uintptr_t stack_pointer = _Unwind_GetCFA(context);
    if (stack_pointer > frame->address || frame->return_address == frame->caller) {
        frame->anchors[ANCHOR_FRAME_ADDRESS] = stack_pointer;
        return _URC_END_OF_STACK;
    }
    frame->return_address = _Unwind_GetIP(context);
    frame->anchors[ANCHOR_STACK_POINTER] = stack_pointer;
    frame->anchors[ANCHOR_FRAME_POINTER] =
        FRAME_POINTER < 0 ? 0 : _Unwind_GetGR(context, FRAME_POINTER);
    return _URC_NO_REASON;
}

/* Of the innermost array, or else of the whole. */
static int64_t item_size_of(const struct variable *variable)
{
    int64_t size = variable->size;
    for (Dwarf_Die type = variable->type; size && libdw.dwarf_tag(&type) == DW_TAG_array_type;)
        size = read_type(&type, &type);
    return size ? size : variable->size;
}

static bool find_holder(uintptr_t address, struct variable *found, struct region *around)
{
    struct frame frame = {.address = address, .caller = UINTPTR_MAX};
    if (address > (uintptr_t)__builtin_frame_address(0))
        _Unwind_Backtrace(visit_frame, &frame);
    bool is_on_stack = frame.return_address && frame.anchors[ANCHOR_FRAME_ADDRESS];
    const struct scope *scope =
        scope_at(is_on_stack ? frame.return_address : (uintptr_t)site_now.caller);
    uintptr_t first =
        is_on_stack ? frame.anchors[ANCHOR_STACK_POINTER] : address & -UNKNOWN_REGION_SIZE;
    uintptr_t end = is_on_stack ? frame.anchors[ANCHOR_FRAME_ADDRESS] : first + UNKNOWN_REGION_SIZE;

    /* An optimizer lets variables share a place. We could not tell which of them is live. */
    int holders = 0;
    for (const struct declaration *it = scope->entries; it < scope->entries + scope->count; it++) {
        uintptr_t start = frame.anchors[it->anchor] + it->variable.start;
        if ((it->anchor != ANCHOR_ABSOLUTE) != is_on_stack)
            continue;
        if (start > address) {
            end = MIN(end, start);
        } else if (start + it->variable.size <= address) {
            first = MAX(first, start + it->variable.size);
        } else {
            *found = it->variable;
            found->start = start;
            holders++;
        }
    }
    *around = holders == 1
                  ? (struct region){found->start, found->start + found->size, item_size_of(found)}
                  : (struct region){first, end, 0};
    return holders == 1;
}

static bool find_pointer(uintptr_t address, struct variable *found)
{
    struct frame frame = {.address = UINTPTR_MAX, .caller = (uintptr_t)site_now.caller};
    const struct scope *scope = scope_at(frame.caller);
    if (scope->passes_pointers)
        _Unwind_Backtrace(visit_frame, &frame);

    /* There are several if an inner variable hides another of the same name. */
    int pointers = 0;
    for (const struct declaration *it = scope->entries;
         frame.anchors[ANCHOR_FRAME_ADDRESS] && it < scope->entries + scope->count; it++) {
        if (it->is_passed_pointer &&
            *(uintptr_t *)(frame.anchors[it->anchor] + it->variable.start) == address) {
            Dwarf_Die pointer = it->variable.type;
            *found =
                (struct variable){.name = it->variable.name, .start = address, .is_target = true};
            found->size = read_type(&pointer, &found->type);
            pointers++;
        }
    }
    return pointers == 1 && found->size > 1; /* characters may be raw storage */
}

bool variable_find(uintptr_t address, struct variable *found, struct region *around)
{
    return find_holder(address, found, around) || find_pointer(address, found);
}

static struct scalar base_scalar(Dwarf_Die *type, int64_t size, int64_t offset)
{
    struct scalar scalar = {SCALAR_INTEGER, size, offset, libdw.dwarf_diename(type)};
    switch (read_number(type, DW_AT_encoding, 0)) {
    case DW_ATE_complex_float:
        scalar.size /= 2;
        scalar.offset %= scalar.size;
        scalar.kind = SCALAR_FLOATING;
        break;
    case DW_ATE_float:
        scalar.kind = SCALAR_FLOATING;
        break;
    case DW_ATE_signed:
        scalar.kind = SCALAR_SIGNED;
        break;
    case DW_ATE_unsigned:
        scalar.kind = SCALAR_UNSIGNED;
        break;
    default:
        break;
    }
    return scalar;
}

static struct scalar scalar_in(Dwarf_Die *type, int64_t size, int64_t offset);

static struct scalar scalar_in_array(Dwarf_Die *array, int64_t offset)
{
    Dwarf_Die item;
    int64_t size = read_type(array, &item);
    return size > 1 ? scalar_in(&item, size, offset % size) : (struct scalar){0};
}

static struct scalar scalar_in_struct(Dwarf_Die *type, int64_t offset)
{
    struct scalar scalar = {SCALAR_PADDING, 1, 0, NULL};
    Dwarf_Die member;
    FOR_EACH_CHILD(member, type)
    {
        int tag = libdw.dwarf_tag(&member);
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
            libdw.dwarf_attr_integrate(&member, DW_AT_declaration, &(Dwarf_Attribute){0}))
            continue;
        Dwarf_Die member_type;
        int64_t size = read_type(&member, &member_type);
        int64_t start = read_number(&member, DW_AT_data_member_location, -1);
        if (start < 0 || size == 0 || read_number(&member, DW_AT_bit_size, 0))
            return (struct scalar){0};
        if (offset >= start && offset < start + size && scalar.kind == SCALAR_PADDING)
            scalar = scalar_in(&member_type, size, offset - start);
    }
    return scalar;
}

static struct scalar scalar_in(Dwarf_Die *type, int64_t size, int64_t offset)
{
    switch (libdw.dwarf_tag(type)) {
    case DW_TAG_base_type:
        return base_scalar(type, size, offset);
    case DW_TAG_enumeration_type:
        return (struct scalar){SCALAR_INTEGER, size, offset, "enum"};
    case DW_TAG_pointer_type:
        return (struct scalar){SCALAR_POINTER, size, offset, "pointer"};
    case DW_TAG_array_type:
        return scalar_in_array(type, offset);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
        return scalar_in_struct(type, offset);
    default:
        return (struct scalar){0};
    }
}

struct scalar variable_scalar_at(const struct variable *variable, uintptr_t address)
{
    Dwarf_Die type = variable->type;
    return scalar_in(&type, variable->size, (int64_t)(address - variable->start));
}
