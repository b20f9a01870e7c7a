/* Memory that some of a host's ranks come to share after start-up. Results are errno values. */
#pragma once

#include <stddef.h>

/* Other ranks of the host can map the segment by its name until segment_withdraw(). */
struct segment_name {
    int process, file;
};

struct segment {
    char *start;
    size_t size;
};

/* The bytes are zero, and only the touched pages cost anything. */
int segment_offer(size_t size, struct segment_name *name);
void segment_withdraw(struct segment_name name);

int segment_map(struct segment_name name, size_t size, struct segment *segment);
void segment_unmap(struct segment segment);
