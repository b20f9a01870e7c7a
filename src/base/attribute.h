/* Attribute keys, and the values that a program caches on communicators and datatypes. */
#pragma once

#include "base/handle.h"

/* The standard's callbacks differ only in the type of the handle, which is always a pointer. */
typedef int attribute_copy_fn(void *owner, int keyval, void *state, void *value, void *copy,
                              int *flag);
typedef int attribute_delete_fn(void *owner, int keyval, void *value, void *state);

struct keyval {
    int id;
    int refs;
    bool freed; /* by the user; it lives on while attributes use it */
    enum handle_kind owner_kind;
    attribute_copy_fn *copy;
    attribute_delete_fn *delete;
    void *state;
};

/* Newest first. */
struct attributes {
    struct attribute *first;
};

int keyval_create(enum handle_kind owner_kind, attribute_copy_fn *copy, attribute_delete_fn *delete,
                  void *state);
struct keyval *keyval_find(int id);
void keyval_free(struct keyval *keyval);

bool attributes_get(const struct attributes *list, const struct keyval *keyval, void **value);

/* These run the user's callbacks on `owner`, the object's handle, and return their errors. */
int attributes_set(struct attributes *list, void *owner, struct keyval *keyval, void *value);
int attributes_delete(struct attributes *list, void *owner, struct keyval *keyval);
int attributes_clear(struct attributes *list, void *owner);
int attributes_copy(const struct attributes *list, void *owner, struct attributes *copies);
