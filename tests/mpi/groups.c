/* The algebra of groups. */
#include "test.h"

static MPI_Group world;

/* The group is the world's ranks from `first` on, `step` apart. Frees it. */
static void expect_members(MPI_Group group, int count, int first, int step)
{
    int got, member, own_rank = MPI_UNDEFINED;
    MPI_Group_size(group, &got);
    EXPECT_EQ(got, count);
    for (int i = 0; i < count; i++) {
        MPI_Group_translate_ranks(group, 1, &i, world, &member);
        EXPECT_EQ(member, first + i * step);
        own_rank = member == rank ? i : own_rank;
    }
    MPI_Group_rank(group, &got);
    EXPECT_EQ(got, own_rank);
    EXPECT((group == MPI_GROUP_EMPTY) == (count == 0));
    MPI_Group_free(&group);
    EXPECT(group == MPI_GROUP_NULL);
}

static int compare(MPI_Group a, MPI_Group b)
{
    int result;
    MPI_Group_compare(a, b, &result);
    return result;
}

void run_tests(void)
{
    MPI_Group even, odd, reversed, made;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_range_incl(world, 1, (int[][3]){{0, size - 1, 2}}, &even);
    MPI_Group_range_excl(world, 1, (int[][3]){{0, size - 1, 2}}, &odd);
    MPI_Group_range_incl(world, 1, (int[][3]){{size - 1, 0, -1}}, &reversed);
    EXPECT_EQ(compare(world, reversed), size > 1 ? MPI_SIMILAR : MPI_IDENT);
    EXPECT_EQ(compare(even, odd), MPI_UNEQUAL);

    MPI_Group_incl(world, 1, (int[]){size - 1}, &made);
    expect_members(made, 1, size - 1, 0);
    MPI_Group_excl(world, 1, (int[]){0}, &made);
    expect_members(made, size - 1, 1, 1);
    MPI_Group_union(reversed, even, &made);
    expect_members(made, size, size - 1, -1);
    MPI_Group_union(odd, even, &made);
    EXPECT_EQ(compare(made, world), size > 1 ? MPI_SIMILAR : MPI_IDENT);
    MPI_Group_free(&made);
    MPI_Group_intersection(reversed, even, &made);
    expect_members(made, (size + 1) / 2, (size - 1) / 2 * 2, -2);
    MPI_Group_intersection(odd, even, &made);
    expect_members(made, 0, 0, 0);
    MPI_Group_difference(world, even, &made);
    expect_members(made, size / 2, 1, 2);

    int translated[2];
    MPI_Group_translate_ranks(world, 2, (int[]){0, MPI_PROC_NULL}, odd, translated);
    EXPECT(translated[0] == MPI_UNDEFINED && translated[1] == MPI_PROC_NULL);
    expect_members(even, (size + 1) / 2, 0, 2);
    expect_members(odd, size / 2, 1, 2);
    MPI_Group_free(&reversed);
    MPI_Group_free(&world);
}
