/* Info objects. These calls also work before MPI_Init and after MPI_Finalize. */
#include <mpi-ext.h>

#include "api/argument.h"
#include "cuda/kinds.h"

static void arg_key(struct call *call, const char *key)
{
    REQUIRE(call, key && *key, MPI_ERR_INFO_KEY, "key is %s", key ? "empty" : "a null pointer");
    REQUIRE(call, strlen(key) < MPI_MAX_INFO_KEY, MPI_ERR_INFO_KEY,
            "key = \"%.32s...\" is longer than %d characters", key, MPI_MAX_INFO_KEY - 1);
}

/* Sets `*flag`, and returns the value if there is one. */
static const char *look_up(struct call *call, MPI_Info info, const char *key, int *flag)
{
    const struct info *pairs = ARG_INFO(call, info);
    arg_key(call, key);
    const char *value = call_ok(call) ? memory_kinds_reveal(info_get(pairs, key)) : NULL;
    CALL_REPORT(call, flag, value != NULL);
    return call_ok(call) ? value : NULL;
}

API(MPI_Info_create)(MPI_Info *info)
{
    struct call call = CALL;
    CALL_REPORT(&call, info, handle_open(HANDLE_INFO, info_new()));
    return call_end(&call);
}

API(MPI_Info_create_env)(int argc, char *argv[], MPI_Info *info)
{
    (void)argc, (void)argv;
    struct call call = CALL;
    CALL_REPORT(&call, info, handle_open(HANDLE_INFO, runtime_describe_environment()));
    return call_end(&call);
}

API(MPI_Info_dup)(MPI_Info info, MPI_Info *newinfo)
{
    struct call call = CALL;
    const struct info *pairs = ARG_INFO(&call, info);
    CALL_REPORT(&call, newinfo, handle_open(HANDLE_INFO, info_copy(pairs)));
    return call_end(&call);
}

API(MPI_Info_free)(MPI_Info *info)
{
    struct call call = CALL;
    ARG_POINTER(&call, info);
    struct info *pairs = call_ok(&call) ? ARG_INFO(&call, *info) : NULL;
    REQUIRE(&call, *info != MPI_INFO_ENV, MPI_ERR_INFO, "MPI_INFO_ENV cannot be freed");
    if (call_ok(&call)) {
        info_free(pairs);
        handle_close(*info);
        *info = MPI_INFO_NULL;
    }
    return call_end(&call);
}

static int set(struct call call, MPI_Info info, const char *key, const char *value)
{
    struct info *pairs = ARG_INFO(&call, info);
    arg_key(&call, key);
    REQUIRE(&call, value, MPI_ERR_INFO_VALUE, "value is a null pointer");
    REQUIRE(&call, strlen(value) < MPI_MAX_INFO_VAL, MPI_ERR_INFO_VALUE,
            "value = \"%.32s...\" is longer than %d characters", value, MPI_MAX_INFO_VAL - 1);
    if (call_ok(&call))
        info_set(pairs, key, value);
    return call_end(&call);
}

API(MPI_Info_set)(MPI_Info info, const char *key, const char *value)
{
    return set(CALL, info, key, value);
}

int MPIX_Info_set_hex(MPI_Info info, const char *key, const void *value, int value_size)
{
    struct call call = CALL;
    char text[MPI_MAX_INFO_VAL] = "";
    REQUIRE(&call, value_size >= 0 && value_size < (int)sizeof text / 2, MPI_ERR_INFO_VALUE,
            "value_size = %d, but must be from 0 to %zu", value_size, sizeof text / 2 - 1);
    ARG_ARRAY(&call, value, value_size);
    for (int i = 0; i < value_size && call_ok(&call); i++)
        sprintf(text + 2 * i, "%02x", ((const unsigned char *)value)[i]);
    return set(call, info, key, text);
}

API(MPI_Info_delete)(MPI_Info info, const char *key)
{
    struct call call = CALL;
    struct info *pairs = ARG_INFO(&call, info);
    arg_key(&call, key);
    REQUIRE(&call, info_delete(pairs, key), MPI_ERR_INFO_NOKEY, "key = \"%s\" is not set", key);
    return call_end(&call);
}

API(MPI_Info_get)(MPI_Info info, const char *key, int valuelen, char *value, int *flag)
{
    struct call call = CALL;
    ARG_NOT_NEGATIVE(&call, valuelen);
    ARG_POINTER(&call, value);
    const char *found = look_up(&call, info, key, flag);
    if (found)
        snprintf(value, (size_t)valuelen + 1, "%s", found);
    return call_end(&call);
}

API(MPI_Info_get_string)(MPI_Info info, const char *key, int *buflen, char *value, int *flag)
{
    struct call call = CALL;
    ARG_POINTER(&call, buflen);
    int room = call_ok(&call) ? *buflen : 0;
    arg_not_negative(&call, "*buflen", room, MPI_ERR_ARG);
    ARG_ARRAY(&call, value, room);
    const char *found = look_up(&call, info, key, flag);
    if (found)
        *buflen = snprintf(value, room, "%s", found) + 1;
    return call_end(&call);
}

API(MPI_Info_get_valuelen)(MPI_Info info, const char *key, int *valuelen, int *flag)
{
    struct call call = CALL;
    ARG_POINTER(&call, valuelen);
    const char *found = look_up(&call, info, key, flag);
    if (found)
        *valuelen = (int)strlen(found);
    return call_end(&call);
}

API(MPI_Info_get_nkeys)(MPI_Info info, int *nkeys)
{
    struct call call = CALL;
    const struct info *pairs = ARG_INFO(&call, info);
    CALL_REPORT(&call, nkeys, (int)pairs->count);
    return call_end(&call);
}

API(MPI_Info_get_nthkey)(MPI_Info info, int n, char *key)
{
    struct call call = CALL;
    const struct info *pairs = ARG_INFO(&call, info);
    REQUIRE(&call, n >= 0 && (size_t)n < pairs->count, MPI_ERR_ARG,
            "n = %d, but there are only %zu keys", n, pairs->count);
    ARG_POINTER(&call, key);
    if (call_ok(&call))
        snprintf(key, MPI_MAX_INFO_KEY, "%s", pairs->pairs[n].key);
    return call_end(&call);
}
