#include "diagnose/claim.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/handle.h"
#include "base/once.h"
#include "datatype/footprint.h"

/* Interleaved buffers, such as the columns of a matrix, are compared only this far. */
#define MAX_COMPARISONS 8
#define MAX_BLOCKS 128

/* Two treaps, by `writes`: claims that read need not be compared with each other. */
static struct claim *trees[2];

/* One product is not enough: for evenly spaced addresses it has long runs, which make a tree deep.
 */
static uint32_t draw_priority(void)
{
    static uint64_t count;
    uint64_t bits = hash_bits(++count, 63);
    return (uint32_t)hash_bits(bits ^ bits >> 29, 32);
}

static bool comes_before(const struct claim *a, const struct claim *b)
{
    return a->low != b->low ? a->low < b->low : (uintptr_t)a < (uintptr_t)b;
}

static struct claim *with_child(struct claim *node, bool side, struct claim *child)
{
    node->children[side] = child;
    node->highest = node->high;
    for (int i = 0; i < 2; i++)
        if (node->children[i])
            node->highest = MAX(node->highest, node->children[i]->highest);
    return node;
}

/* Into the claims that come before `claim`, and those after. */
static void split(struct claim *tree, const struct claim *claim, struct claim *parts[2])
{
    if (!tree) {
        parts[0] = parts[1] = NULL;
        return;
    }
    bool side = comes_before(tree, claim);
    split(tree->children[side], claim, parts);
    parts[!side] = with_child(tree, side, parts[!side]);
}

static void insert(struct claim **link, struct claim *claim)
{
    claim->priority = draw_priority();
    for (struct claim *node; (node = *link) && node->priority > claim->priority;) {
        node->highest = MAX(node->highest, claim->high);
        link = &node->children[comes_before(node, claim)];
    }
    split(*link, claim, claim->children);
    *link = with_child(claim, 0, claim->children[0]);
}

static struct claim *join(struct claim *left, struct claim *right)
{
    if (!left || !right)
        return left ? left : right;
    if (left->priority > right->priority)
        return with_child(left, 1, join(left->children[1], right));
    return with_child(right, 0, join(left, right->children[0]));
}

static struct claim *without(struct claim *tree, const struct claim *claim)
{
    if (tree == claim)
        return join(tree->children[0], tree->children[1]);
    bool side = comes_before(tree, claim);
    return with_child(tree, side, without(tree->children[side], claim));
}

static int list_blocks(const struct buffer *buffer, struct memory_block blocks[MAX_BLOCKS])
{
    int count = 0;
    for (int64_t at = 0; at < buffer_size(buffer) && count < MAX_BLOCKS; at += blocks[count++].size)
        blocks[count] = footprint_block_at(buffer, at);
    return count;
}

/* It may miss an overlap in blocks that are out of order or far along, but finds no false one. */
static NEVER_INLINE bool overlap(const struct claim *first, const struct claim *second)
{
    struct memory_block a[MAX_BLOCKS];
    struct memory_block b[MAX_BLOCKS];
    int a_count = list_blocks(&first->buffer, a);
    int b_count = list_blocks(&second->buffer, b);
    for (int i = 0, j = 0; i < a_count && j < b_count;) {
        if (a[i].start + a[i].size <= b[j].start)
            i++;
        else if (b[j].start + b[j].size <= a[i].start)
            j++;
        else
            return true;
    }
    return false;
}

static bool has_lapsed(const struct claim *claim)
{
    return claim->handle && handle_was_closed(*claim->handle);
}

static const struct claim *find_rival(const struct claim *tree, const struct claim *claim,
                                      int *tries)
{
    if (!tree || tree->highest <= claim->low || *tries == MAX_COMPARISONS)
        return NULL;
    const struct claim *rival = find_rival(tree->children[0], claim, tries);
    if (rival || tree->low >= claim->high || *tries == MAX_COMPARISONS)
        return rival;
    if (tree->high > claim->low && ++*tries && !has_lapsed(tree) && overlap(tree, claim))
        return tree;
    return find_rival(tree->children[1], claim, tries);
}

static struct row row_of(const struct claim *claim)
{
    return SITE_ROW(claim->site, "%s %#lx to %#lx", claim->writes ? "writes" : "reads", claim->low,
                    claim->high);
}

COLD static void warn_of_overlap(const struct claim *claim, const struct claim *rival)
{
    if (!once_at("overlap", claim->site))
        return;
    struct finding finding;
    finding_begin(&finding, "overlap", "%s%s: its buffer overlaps one that is still in use",
                  error_rank_prefix(), site_call(claim->site));
    struct row rows[] = {row_of(claim), row_of(rival)};
    finding_add(&finding, &rows[0]);
    finding_add(&finding, &rows[1]);
    finding_note(&finding, "Give each its own memory, or complete the earlier one first.");
    error_warn_of(&finding);
}

/* Fletcher's sums, in as many lanes as a vector register has. */
static uint64_t add_to_checksum(uint64_t checksum, const char *bytes, int64_t size)
{
    typedef uint64_t lanes __attribute__((vector_size(16)));
    lanes sum = {checksum, size};
    lanes sum_of_sums = {0};
    for (lanes next; size >= (int64_t)sizeof next; bytes += sizeof next, size -= sizeof next) {
        memcpy(&next, bytes, sizeof next);
        sum_of_sums += sum += next;
    }
    checksum = sum[0] * 3 + sum[1] * 5 + sum_of_sums[0] * 14 + sum_of_sums[1] * 22;
    for (uint32_t word; size >= (int64_t)sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        checksum = checksum * UINT64_C(0x100000001b3) + word;
    }
    while (size--)
        checksum = checksum * 257 + (unsigned char)*bytes++;
    return checksum;
}

static uint64_t checksum_of(const struct buffer *buffer)
{
    int64_t size = buffer_size(buffer);
    if (buffer_is_plain(buffer))
        return add_to_checksum(0, buffer_start(buffer), size);
    uint64_t checksum = 0;
    char piece[8 * KIB];
    for (int64_t at = 0; at < size; at += sizeof piece) {
        int64_t length = MIN(size - at, (int64_t)sizeof piece);
        buffer_pack(buffer, at, length, piece);
        checksum = add_to_checksum(checksum, piece, length);
    }
    return checksum;
}

/* Sets the site and the bounds. False if there is no memory of the host's to claim. */
static bool locate(struct claim *claim)
{
    const struct buffer *buffer = &claim->buffer;
    if (!buffer->type || buffer_size(buffer) == 0 || buffer->gpu)
        return false;
    struct memory_block span = footprint_span(buffer);
    claim->site = site_now;
    claim->low = span.start;
    claim->high = span.start + span.size;
    return true;
}

static void warn_of_rivals(const struct claim *claim)
{
    const struct claim *rival = trees[true] ? find_rival(trees[true], claim, &(int){0}) : NULL;
    if (!rival && claim->writes && trees[false])
        rival = find_rival(trees[false], claim, &(int){0});
    if (rival)
        warn_of_overlap(claim, rival);
}

void claims_compare(const struct buffer *input, const struct buffer *output)
{
    if (!trees[false] && !trees[true] && !(input->type && output->type))
        return;
    struct claim out, in;
    out.buffer = *input;
    out.writes = false;
    in.buffer = *output;
    in.writes = true;
    bool has_out = locate(&out);
    if (has_out)
        warn_of_rivals(&out);
    if (!locate(&in))
        return;
    warn_of_rivals(&in);
    if (has_out && out.low < in.high && in.low < out.high && overlap(&out, &in))
        warn_of_overlap(&in, &out);
}

void claim_open(struct claim *claim, bool returns_early)
{
    if (!locate(claim))
        return;
    warn_of_rivals(claim);
    claim->is_summed = returns_early && !claim->writes;
    if (claim->is_summed)
        claim->checksum = checksum_of(&claim->buffer);
    insert(&trees[claim->writes], claim);
    claim->is_open = true;
}

void claim_drop(struct claim *claim)
{
    if (!claim->is_open)
        return;
    /* A subtree that reaches higher than the claim keeps its `highest`. */
    struct claim **link = &trees[claim->writes];
    while (*link != claim && (*link)->highest > claim->high)
        link = &(*link)->children[comes_before(*link, claim)];
    *link = without(*link, claim);
    claim->is_open = false;
}

void claim_release(struct claim *claim)
{
    claim_drop(claim);
    if (claim->buffer.type)
        datatype_release(claim->buffer.type);
}

COLD static void warn_of_change(const struct claim *claim)
{
    if (!once_at("changed-buffer", claim->site))
        return;
    struct finding finding;
    finding_begin(&finding, "changed-buffer", "%s%s: its buffer was changed before it was complete",
                  error_rank_prefix(), site_call(claim->site));
    struct row rows[] = {SITE_ROW(claim->site, "began it"), SITE_ROW(site_now, "completed it")};
    finding_add(&finding, &rows[0]);
    finding_add(&finding, &rows[1]);
    finding_note(&finding, "The other side may get the old data, the new, or a mixture. Leave the "
                           "buffer alone in between.");
    error_warn_of(&finding);
}

void claim_close(struct claim *claim)
{
    if (claim->is_open && claim->is_summed && checksum_of(&claim->buffer) != claim->checksum)
        warn_of_change(claim);
    claim_drop(claim);
}
