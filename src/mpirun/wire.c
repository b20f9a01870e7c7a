#include "mpirun/wire.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

bool wire_send(int socket, const void *data, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = send(socket, (const char *)data + done, length - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? count : 0;
    }
    return true;
}

bool wire_receive(int socket, void *data, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = recv(socket, (char *)data + done, length - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? count : 0;
    }
    return true;
}

void wire_configure(int socket, int patience_s)
{
    struct timeval patience = {.tv_sec = patience_s};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){true}, sizeof(int));
}
