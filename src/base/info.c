#include "base/info.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct info *info_new(void)
{
    return memory_zeroed(1, sizeof(struct info));
}

static void free_pair(struct info_pair *pair)
{
    free(pair->key);
    free(pair->value);
}

void info_free(struct info *info)
{
    for (size_t i = 0; i < info->count; i++)
        free_pair(&info->pairs[i]);
    free(info->pairs);
    free(info);
}

static struct info_pair *find(const struct info *info, const char *key)
{
    for (size_t i = 0; info && i < info->count; i++)
        if (strcmp(info->pairs[i].key, key) == 0)
            return &info->pairs[i];
    return NULL;
}

static void append(struct info *info, const char *key, const char *value)
{
    info->pairs = memory_grow(info->pairs, &info->capacity, info->count + 1, sizeof *info->pairs);
    info->pairs[info->count++] =
        (struct info_pair){memory_copy_string(key), memory_copy_string(value)};
}

const char *info_get(const struct info *info, const char *key)
{
    const struct info_pair *pair = find(info, key);
    return pair ? pair->value : NULL;
}

void info_set(struct info *info, const char *key, const char *value)
{
    struct info_pair *pair = find(info, key);
    if (!pair) {
        append(info, key, value);
        return;
    }
    free(pair->value);
    pair->value = memory_copy_string(value);
}

bool info_delete(struct info *info, const char *key)
{
    struct info_pair *pair = find(info, key);
    if (!pair)
        return false;
    free_pair(pair);
    info->count--;
    memmove(pair, pair + 1, (info->pairs + info->count - pair) * sizeof *pair);
    return true;
}

struct info *info_copy(const struct info *source)
{
    struct info *copy = info_new();
    for (size_t i = 0; source && i < source->count; i++)
        append(copy, source->pairs[i].key, source->pairs[i].value);
    return copy;
}

void info_set_number(struct info *info, const char *key, int64_t value)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, value);
    info_set(info, key, text);
}
