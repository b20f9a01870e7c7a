#include "base/attribute.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"

struct attribute {
    struct attribute *next;
    struct keyval *keyval;
    void *value;
    bool is_going; /* its delete callback is running, without the lock */
};

int keyval_create(enum handle_kind owner_kind, attribute_copy_fn *copy, attribute_delete_fn *delete,
                  void *state)
{
    struct keyval *keyval = memory_alloc(1, sizeof *keyval);
    *keyval = (struct keyval){
        .id = handle_to_int(handle_open(HANDLE_KEYVAL, keyval)),
        .refs = 1,
        .owner_kind = owner_kind,
        .copy = copy,
        .delete = delete,
        .state = state,
    };
    return keyval->id;
}

struct keyval *keyval_find(int id)
{
    return handle_find(handle_from_int(id), HANDLE_KEYVAL);
}

static void keyval_release(struct keyval *keyval)
{
    if (--keyval->refs)
        return;
    handle_close(handle_from_int(keyval->id));
    free(keyval);
}

void keyval_free(struct keyval *keyval)
{
    if (keyval->freed)
        return;
    keyval->freed = true;
    keyval_release(keyval);
}

static struct attribute *new_attribute(struct keyval *keyval, void *value, struct attribute *next)
{
    keyval->refs++;
    return memory_copy(&(struct attribute){next, keyval, value, false}, 1,
                       sizeof(struct attribute));
}

/* Takes the first attribute off a chain, without its callback. */
static void drop(struct attribute **link)
{
    struct attribute *attribute = *link;
    *link = attribute->next;
    keyval_release(attribute->keyval);
    free(attribute);
}

static struct attribute *find(const struct attributes *list, const struct keyval *keyval)
{
    struct attribute *attribute = list->first;
    while (attribute && attribute->keyval != keyval)
        attribute = attribute->next;
    return attribute;
}

static int callback_result(int result, const char *which, int id)
{
    if (result == MPI_SUCCESS)
        return MPI_SUCCESS;
    return error_set(result, "the %s callback of attribute key %d returned %d", which, id, result);
}

static int run_delete_callback(const struct attribute *attribute, void *owner)
{
    const struct keyval *keyval = attribute->keyval;
    if (!keyval->delete)
        return MPI_SUCCESS;
    struct keyval key = *keyval; /* the callback, or another thread, may free these */
    void *value = attribute->value;
    struct lock_pause pause = lock_suspend();
    int result = key.delete(owner, key.id, value, key.state);
    lock_resume(pause);
    return callback_result(result, "delete", key.id);
}

bool attributes_get(const struct attributes *list, const struct keyval *keyval, void **value)
{
    const struct attribute *attribute = find(list, keyval);
    if (attribute)
        *value = attribute->value;
    return attribute;
}

/* The newest that has this key, or with NULL any, and that nobody is deleting. */
static struct attribute *find_deletable(const struct attributes *list, const struct keyval *keyval)
{
    struct attribute *attribute = list->first;
    while (attribute && (attribute->is_going || (keyval && attribute->keyval != keyval)))
        attribute = attribute->next;
    return attribute;
}

/* A callback, or another thread meanwhile, may change the list. */
static int delete_all(struct attributes *list, void *owner, const struct keyval *keyval)
{
    for (struct attribute *attribute; (attribute = find_deletable(list, keyval));) {
        attribute->is_going = true;
        int error = run_delete_callback(attribute, owner);
        attribute->is_going = false;
        if (error)
            return error;
        struct attribute **link = &list->first;
        while (*link != attribute)
            link = &(*link)->next;
        drop(link);
    }
    return MPI_SUCCESS;
}

int attributes_set(struct attributes *list, void *owner, struct keyval *keyval, void *value)
{
    struct attribute *replacement = new_attribute(keyval, value, NULL);
    int error = delete_all(list, owner, keyval);
    if (error) {
        drop(&replacement);
        return error;
    }
    replacement->next = list->first;
    list->first = replacement;
    return MPI_SUCCESS;
}

int attributes_delete(struct attributes *list, void *owner, struct keyval *keyval)
{
    return delete_all(list, owner, keyval);
}

int attributes_clear(struct attributes *list, void *owner)
{
    return delete_all(list, owner, NULL);
}

static int copy_one(const struct attribute *attribute, void *owner, struct attributes *copies)
{
    struct keyval *keyval = attribute->keyval;
    void *value = attribute->value;
    int wanted = keyval->copy == (attribute_copy_fn *)MPI_COMM_DUP_FN;
    int error = MPI_SUCCESS;
    if (keyval->copy && !wanted) {
        struct lock_pause pause = lock_suspend();
        error = keyval->copy(owner, keyval->id, keyval->state, attribute->value, &value, &wanted);
        lock_resume(pause);
    }
    if (wanted && !error)
        copies->first = new_attribute(keyval, value, copies->first);
    return callback_result(error, "copy", keyval->id);
}

int attributes_copy(const struct attributes *list, void *owner, struct attributes *copies)
{
    /* A reversed snapshot: oldest first, and safe from callbacks that change the list. */
    struct attribute *pending = NULL;
    for (const struct attribute *next = list->first; next; next = next->next)
        pending = new_attribute(next->keyval, next->value, pending);

    int error = MPI_SUCCESS;
    for (; pending; drop(&pending))
        if (!error)
            error = copy_one(pending, owner, copies);
    return error;
}
