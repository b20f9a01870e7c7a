/* Random trees of type constructors. The model of a type is the list of its bytes' offsets. */
#include "property.h"

enum {
    MAX_BLOCKS = 5,
    MAX_TYPE_BYTES = 4000,
    MAX_MESSAGE_BYTES = 150000,
    UNTOUCHED = 0xff,
};

struct sample {
    MPI_Datatype type;
    int extent; /* as the library gives it */
    int size;
    int *offsets;
};

/* `length` items of `item`, from byte `at` on. */
static void add_block(struct sample *to, const struct sample *item, int at, int length)
{
    for (int i = 0; i < length; i++)
        for (int byte = 0; byte < item->size; byte++)
            to->offsets[to->size++] = at + i * item->extent + item->offsets[byte];
}

struct blocks {
    int count;
    int lengths[MAX_BLOCKS];
    int places[MAX_BLOCKS];
    MPI_Aint bytes[MAX_BLOCKS];
};

/* Mostly ascending and often adjacent, which is what the library merges; sometimes anywhere. */
static struct blocks random_blocks(int extent, bool equal_lengths)
{
    struct blocks blocks = {.count = below(12) ? 1 + below(MAX_BLOCKS) : 0};
    for (int i = 0, end = below(3) - 1; i < MAX_BLOCKS; i++) {
        blocks.lengths[i] = equal_lengths && i ? blocks.lengths[0] : below(10) ? 1 + below(3) : 0;
        blocks.places[i] = below(8) ? end + below(2) : below(40) - 20;
        blocks.bytes[i] = blocks.places[i] * extent + (below(3) ? 0 : 3 * i);
        end = blocks.places[i] + blocks.lengths[i];
    }
    return blocks;
}

static void make_vector(struct sample *made, const struct sample *item)
{
    int count = below(MAX_BLOCKS + 1), length = 1 + below(3);
    int stride = (length + below(3)) * (below(5) ? 1 : -1), bytes = stride * item->extent;
    if (below(2))
        MPI_Type_vector(count, length, stride, item->type, &made->type);
    else
        MPI_Type_create_hvector(count, length, bytes += below(4), item->type, &made->type);
    for (int i = 0; i < count; i++)
        add_block(made, item, i * bytes, length);
}

static void make_contiguous(struct sample *made, const struct sample *item)
{
    int count = below(3 * MAX_BLOCKS);
    MPI_Type_contiguous(count, item->type, &made->type);
    add_block(made, item, 0, count);
}

static void make_indexed(struct sample *made, const struct sample *item)
{
    bool equal = below(2), in_bytes = below(2);
    struct blocks b = random_blocks(item->extent, equal);
    if (equal && in_bytes)
        MPI_Type_create_hindexed_block(b.count, b.lengths[0], b.bytes, item->type, &made->type);
    else if (equal)
        MPI_Type_create_indexed_block(b.count, b.lengths[0], b.places, item->type, &made->type);
    else if (in_bytes)
        MPI_Type_create_hindexed(b.count, b.lengths, b.bytes, item->type, &made->type);
    else
        MPI_Type_indexed(b.count, b.lengths, b.places, item->type, &made->type);
    for (int i = 0; i < b.count; i++)
        add_block(made, item, in_bytes ? (int)b.bytes[i] : b.places[i] * item->extent,
                  b.lengths[i]);
}

static void make_subarray(struct sample *made, const struct sample *item)
{
    int parts[] = {1 + below(3), 1 + below(MAX_BLOCKS)}, starts[] = {below(2), below(2)};
    int sizes[] = {starts[0] + parts[0] + below(2), starts[1] + parts[1] + below(2)};
    int slow = below(2), fast = !slow;
    MPI_Type_create_subarray(2, sizes, parts, starts, slow ? MPI_ORDER_FORTRAN : MPI_ORDER_C,
                             item->type, &made->type);
    for (int row = starts[slow]; row < starts[slow] + parts[slow]; row++)
        add_block(made, item, (row * sizes[fast] + starts[fast]) * item->extent, parts[fast]);
}

static void make_resized(struct sample *made, const struct sample *item)
{
    int extent = below(6) ? item->extent + below(9) : below(64) - 16;
    MPI_Type_create_resized(item->type, below(9) - 4, extent, &made->type);
    add_block(made, item, 0, 1);
}

static struct sample random_sample(int depth);

static void make_struct(struct sample *made, const struct sample *item)
{
    struct sample other = random_sample(below(2));
    const struct sample *members[MAX_BLOCKS];
    MPI_Datatype types[MAX_BLOCKS];
    struct blocks b = random_blocks(item->extent, false);
    for (int i = 0; i < b.count; i++) {
        members[i] = other.size <= item->size && below(2) ? &other : item;
        types[i] = members[i]->type;
        add_block(made, members[i], (int)b.bytes[i], b.lengths[i]);
    }
    MPI_Type_create_struct(b.count, b.lengths, b.bytes, types, &made->type);
    MPI_Type_free(&other.type);
}

static struct sample basic_sample(void)
{
    static const struct {
        MPI_Datatype type;
        int size;
    } basics[] = {{MPI_CHAR, 1}, {MPI_SHORT, 2}, {MPI_INT, 4}, {MPI_DOUBLE, 8}};
    int which = below(COUNT_OF(basics)), bytes = basics[which].size;
    struct sample made = {.extent = bytes, .size = bytes, .offsets = new_ints(bytes)};
    for (int byte = 0; byte < bytes; byte++)
        made.offsets[byte] = byte;
    MPI_Type_dup(basics[which].type, &made.type);
    return made;
}

static struct sample random_sample(int depth)
{
    static void (*const makers[])(struct sample *, const struct sample *) = {
        make_contiguous, make_vector, make_indexed, make_subarray, make_resized, make_struct};
    if (depth == 0)
        return basic_sample();
    struct sample item = random_sample(depth - 1);
    if (item.size > MAX_TYPE_BYTES / (3 * MAX_BLOCKS) || abs(item.extent) > MAX_TYPE_BYTES)
        return item;
    struct sample made = {.offsets = new_ints(3 * MAX_BLOCKS * item.size)};
    makers[below(COUNT_OF(makers))](&made, &item);
    MPI_Type_free(&item.type);
    MPI_Aint lower, extent;
    MPI_Type_get_extent(made.type, &lower, &extent);
    made.extent = (int)extent;
    return made;
}

/* Some items of a type in memory, from its lowest byte to its highest. */
struct image {
    struct sample bytes;
    int lowest, span;
};

static struct image image_of(const struct sample *sample, int count)
{
    struct image image = {.bytes.offsets = new_ints(count * sample->size)};
    add_block(&image.bytes, sample, 0, count);
    for (int i = 0, highest = 0; i < image.bytes.size; i++) {
        int offset = image.bytes.offsets[i];
        image.lowest = i == 0 || offset < image.lowest ? offset : image.lowest;
        highest = i == 0 || offset > highest ? offset : highest;
        image.span = highest + 1 - image.lowest;
    }
    return image;
}

static unsigned char *new_bytes(int count)
{
    return (unsigned char *)new_ints(count / 4 + 1);
}

static unsigned char byte_at(int owner, int offset)
{
    return (unsigned char)((unsigned)(offset + 7 * owner) % 251);
}

static void expect_packed(const unsigned char *packed, const struct image *image, int owner)
{
    for (int i = 0; i < image->bytes.size; i++)
        EXPECT_EQ(packed[i], byte_at(owner, image->bytes.offsets[i]));
}

/* The type's bytes are the owner's, and the gaps are untouched. Leaves all of it untouched. */
static void expect_unpacked(unsigned char *memory, const struct image *image, int owner)
{
    for (int i = 0; i < image->bytes.size; i++) {
        int offset = image->bytes.offsets[i];
        EXPECT_EQ(memory[offset - image->lowest], byte_at(owner, offset));
        memory[offset - image->lowest] = UNTOUCHED;
    }
    for (int i = 0; i < image->span; i++)
        EXPECT_EQ(memory[i], UNTOUCHED);
}

static bool overlaps_itself(const struct image *image)
{
    unsigned char *seen = new_bytes(image->span);
    for (int i = 0; i < image->bytes.size; i++)
        if (seen[image->bytes.offsets[i] - image->lowest]-- != UNTOUCHED)
            return true;
    return false;
}

static void check_measures(const struct sample *sample)
{
    struct image one = image_of(sample, 1);
    MPI_Aint lowest, span;
    int bytes;
    MPI_Type_size(sample->type, &bytes);
    MPI_Type_get_true_extent(sample->type, &lowest, &span);
    EXPECT_EQ(bytes, sample->size);
    EXPECT(bytes == 0 || (lowest == one.lowest && span == one.span));
}

static void check_transfers(MPI_Datatype type, int count, const struct image *image)
{
    int bytes = image->bytes.size, root = below(size);
    unsigned char *mine = new_bytes(image->span), *packed = new_bytes(bytes);
    for (int i = 0; i < image->span; i++)
        mine[i] = byte_at(rank, image->lowest + i);
    MPI_Pack(mine - image->lowest, count, type, packed, bytes, &(int){0}, WORLD);
    expect_packed(packed, image, rank);
    MPI_Sendrecv(mine - image->lowest, count, type, right, 0, packed, bytes, MPI_PACKED, left, 0,
                 WORLD, MPI_STATUS_IGNORE);
    expect_packed(packed, image, left);
    if (overlaps_itself(image)) /* then it may only be sent */
        return;

    unsigned char *blank = new_bytes(image->span);
    MPI_Unpack(packed, bytes, &(int){0}, blank - image->lowest, count, type, WORLD);
    expect_unpacked(blank, image, left);
    MPI_Sendrecv(mine - image->lowest, count, type, left, 0, blank - image->lowest, count, type,
                 right, 0, WORLD, MPI_STATUS_IGNORE);
    expect_unpacked(blank, image, right);
    MPI_Bcast((rank == root ? mine : blank) - image->lowest, count, type, root, WORLD);
    if (rank != root)
        expect_unpacked(blank, image, root);
}

void run_round(void)
{
    struct sample sample = random_sample(1 + below(5));
    MPI_Type_commit(&sample.type);
    check_measures(&sample);
    int most = MAX_MESSAGE_BYTES / (1 + sample.size + abs(sample.extent) / 8) + 1;
    int count = below(4) ? any_count(most) : most;
    struct image image = image_of(&sample, count);
    check_transfers(sample.type, count, &image);
    MPI_Type_free(&sample.type);
}
