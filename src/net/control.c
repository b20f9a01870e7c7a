#include "net/control.h"

#include <stdlib.h>

#include "base/memory.h"
#include "net/failure.h"
#include "net/worker.h"

static struct letter {
    struct letter *next;
    void *data;
    size_t size;
} *oldest, **end = &oldest;

static ucs_status_t on_arrival(void *, const void *, size_t, void *data, size_t size,
                               const ucp_am_recv_param_t *)
{
    *end = memory_copy(&(struct letter){NULL, memory_copy(data, size, 1), size}, 1, sizeof **end);
    end = &(*end)->next;
    worker.control_events++;
    return UCS_OK;
}

void control_open(void)
{
    worker_listen(ACTIVE_MESSAGE_CONTROL, on_arrival);
}

void control_close(void)
{
    while (oldest)
        free(control_receive(&(size_t){0}));
}

static void on_sent(void *request, ucs_status_t status, void *copy)
{
    (void)status; /* a broken connection is reported by its endpoint */
    free(copy);
    ucp_request_free(request);
}

void control_send(int rank, const void *data, size_t size)
{
    void *copy = memory_copy(data, size, 1);
    ucp_request_param_t param = {
        .op_attr_mask =
            UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA | UCP_OP_ATTR_FIELD_FLAGS,
        .flags = UCP_AM_SEND_FLAG_EAGER,
        .cb.send = on_sent,
        .user_data = copy,
    };
    ucs_status_ptr_t request =
        ucp_am_send_nbx(worker_endpoint(rank), ACTIVE_MESSAGE_CONTROL, NULL, 0, copy, size, &param);
    if (UCS_PTR_IS_ERR(request))
        failure_report(UCS_PTR_STATUS(request), "communicate", rank);
    if (!request)
        free(copy);
}

void *control_receive(size_t *size)
{
    struct letter *letter = oldest;
    if (!letter)
        return NULL;
    oldest = letter->next;
    if (!oldest)
        end = &oldest;
    void *data = letter->data;
    *size = letter->size;
    free(letter);
    return data;
}
