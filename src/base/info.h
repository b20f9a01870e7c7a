/* Info objects: pairs of strings, in the order that their keys were first set. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct info_pair {
    char *key;
    char *value;
};

struct info {
    struct info_pair *pairs;
    size_t count;
    size_t capacity;
};

struct info *info_new(void);
void info_free(struct info *info);

/* NULL if the key is not set, or `info` is NULL. */
const char *info_get(const struct info *info, const char *key);
void info_set(struct info *info, const char *key, const char *value);
void info_set_number(struct info *info, const char *key, int64_t value);

/* False if the key was not set. */
bool info_delete(struct info *info, const char *key);

/* `source` may be NULL, for no pairs. */
struct info *info_copy(const struct info *source);
