/* Graphs never change after their capture, so executables and launches just hold references. */
#include "driver.h"

struct node {
    struct work work;
    int after[2]; /* earlier nodes, or NO_NODE */
};

struct CUgraph_st {
    int refs;
    struct node *nodes;
    int node_count;
    cuda_user_object *objects; /* an entry for each reference */
    int object_count;
};

struct CUgraphExec_st {
    cuda_graph graph;
    struct mark last_launch;
};

struct CUuserObject_st {
    unsigned refs;
    struct work destructor;
};

cuda_result cuUserObjectCreate(cuda_user_object *object, void *data, cuda_callback *destroy,
                               unsigned refs, unsigned flags)
{
    REQUIRE(refs && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC, CUDA_ERROR_INVALID_VALUE);
    *object = NEW(struct CUuserObject_st, refs, work_calling(destroy, data));
    return CUDA_SUCCESS;
}

static void release_object(cuda_user_object object, unsigned refs)
{
    static struct queue *destructors;
    if ((object->refs -= refs) > 0)
        return;
    if (!destructors)
        destructors = queue_open(NULL);
    queue_add(destructors, object->destructor);
    free(object);
}

cuda_result cuUserObjectRelease(cuda_user_object object, unsigned refs)
{
    ENTER();
    REQUIRE(refs <= object->refs, CUDA_ERROR_INVALID_VALUE);
    release_object(object, refs);
    return CUDA_SUCCESS;
}

cuda_result cuGraphRetainUserObject(cuda_graph graph, cuda_user_object object, unsigned refs,
                                    unsigned flags)
{
    ENTER();
    REQUIRE(graph && refs, CUDA_ERROR_INVALID_VALUE);
    if (flags != CU_GRAPH_USER_OBJECT_MOVE)
        object->refs += refs;
    graph->objects = resized(graph->objects, graph->object_count + refs, sizeof *graph->objects);
    while (refs--)
        graph->objects[graph->object_count++] = object;
    return CUDA_SUCCESS;
}

cuda_graph graph_new(void)
{
    return NEW(struct CUgraph_st, .refs = 1);
}

static cuda_graph retain(cuda_graph graph)
{
    graph->refs++;
    return graph;
}

void graph_release(cuda_graph graph)
{
    if (--graph->refs > 0)
        return;
    for (int i = 0; i < graph->object_count; i++)
        release_object(graph->objects[i], 1);
    free(graph->objects);
    free(graph->nodes);
    free(graph);
}

int graph_add(cuda_graph graph, struct work work, int after, int also_after)
{
    graph->nodes = resized(graph->nodes, graph->node_count + 1, sizeof *graph->nodes);
    graph->nodes[graph->node_count] = (struct node){work, {after, also_after}};
    return graph->node_count++;
}

/* A flag for each node, after one for NO_NODE that is set. Index it with 1 + node. */
static bool *new_flags(cuda_graph graph)
{
    bool *flags = resized(NULL, 1 + graph->node_count, sizeof *flags);
    for (int i = NO_NODE; i < graph->node_count; i++)
        flags[1 + i] = i == NO_NODE;
    return flags;
}

bool graph_ends_in(cuda_graph graph, int node)
{
    bool *leads_there = new_flags(graph);
    bool all = true;
    leads_there[1 + node] = true;
    for (int i = graph->node_count - 1; i >= 0; i--) {
        const struct node *earlier = &graph->nodes[i];
        if (leads_there[1 + i])
            leads_there[1 + earlier->after[0]] = leads_there[1 + earlier->after[1]] = true;
        else if (earlier->work.attempt)
            all = false;
    }
    free(leads_there);
    return all;
}

/* Passes over some nodes that are ready, so that branches run in any order. True if it did. */
static bool run_some_nodes(cuda_graph graph, bool *done)
{
    bool passed_over = false;
    for (int i = 0; i < graph->node_count; i++) {
        const struct node *node = &graph->nodes[i];
        if (done[1 + i] || !done[1 + node->after[0]] || !done[1 + node->after[1]])
            continue;
        if (one_time_in(3))
            passed_over = true;
        else if ((done[1 + i] = !node->work.attempt || node->work.attempt(&node->work)))
            dawdle();
    }
    return passed_over;
}

static bool attempt_launch(const struct work *work)
{
    cuda_graph graph = work->launch.graph;
    while (run_some_nodes(graph, work->launch.done))
        continue;
    if (memchr(work->launch.done, false, 1 + graph->node_count))
        return false;
    free(work->launch.done);
    graph_release(graph);
    return true;
}

cuda_result cuGraphLaunch(cuda_executable executable, cuda_stream stream)
{
    ENTER_STREAM(stream);
    REQUIRE(!stream->capture, capture_spoil(stream, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    TRY(stream_submit(stream, work_awaiting(executable->last_launch)));
    cuda_graph graph = retain(executable->graph);
    struct work launch = {attempt_launch, .launch = {graph, new_flags(graph)}};
    executable->last_launch = stream->last = queue_add(stream->queue, launch);
    return CUDA_SUCCESS;
}

cuda_result cuGraphInstantiateWithFlags(cuda_executable *executable, cuda_graph graph,
                                        unsigned long long flags)
{
    ENTER();
    REQUIRE(graph && flags == 0, CUDA_ERROR_INVALID_VALUE);
    *executable = NEW(struct CUgraphExec_st, .graph = retain(graph));
    return CUDA_SUCCESS;
}

static bool have_one_topology(cuda_graph a, cuda_graph b)
{
    if (a->node_count != b->node_count)
        return false;
    for (int i = 0; i < a->node_count; i++)
        if (a->nodes[i].work.attempt != b->nodes[i].work.attempt ||
            memcmp(a->nodes[i].after, b->nodes[i].after, sizeof a->nodes[i].after) != 0)
            return false;
    return true;
}

cuda_result cuGraphExecUpdate(cuda_executable executable, cuda_graph graph,
                              struct cuda_update_result *result)
{
    ENTER();
    *result = (struct cuda_update_result){0};
    if (!have_one_topology(executable->graph, graph)) {
        result->result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
        return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
    }
    cuda_graph old = executable->graph;
    executable->graph = retain(graph);
    graph_release(old);
    return CUDA_SUCCESS;
}

cuda_result cuGraphDestroy(cuda_graph graph)
{
    ENTER();
    REQUIRE(graph, CUDA_ERROR_INVALID_VALUE);
    graph_release(graph);
    return CUDA_SUCCESS;
}

cuda_result cuGraphExecDestroy(cuda_executable executable)
{
    TRY(cuGraphDestroy(executable->graph));
    free(executable);
    return CUDA_SUCCESS;
}
