#include "libc.h"

#include "clock/symbols.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>

const struct sca_libc *sca_libc(bool plain) {
    static struct sca_libc own, linked;
    if (own.read == NULL) {
        void *library = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
        if (library == NULL) {
            sca_fail("find " LIBC_SO " in the program", ELIBACC);
        }
#define FIND(name)                                                                                 \
    own.name = (__typeof__(own.name))dlsym(library, sca_symbol_of(#name));                         \
    linked.name = name;                                                                            \
    linked.is_hooked[SCA_LIBC_##name] =                                                            \
        linked.name != own.name && !sca_clock_defines((void *)(name));
        SCA_CALLS(FIND)
    }
    return plain ? &own : &linked;
}

bool sca_takes_flags(enum sca_call call) {
    return call != SCA_LIBC_read && call != SCA_LIBC_readv && call != SCA_LIBC_write &&
           call != SCA_LIBC_writev;
}

ssize_t sca_transfer(const struct sca_libc *libc, enum sca_call call, int fd, void *buffer,
                     size_t size, int flags) {
    struct iovec parts[] = {{buffer, size / 3}, {(char *)buffer + size / 3, size - size / 3}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    struct sockaddr *nobody = NULL;
    switch (call) {
    case SCA_LIBC_read:
        return libc->read(fd, buffer, size);
    case SCA_LIBC_readv:
        return libc->readv(fd, parts, 2);
    case SCA_LIBC_recv:
        return libc->recv(fd, buffer, size, flags);
    case SCA_LIBC_recvfrom:
        return libc->recvfrom(fd, buffer, size, flags, nobody, NULL);
    case SCA_LIBC_recvmsg:
        return libc->recvmsg(fd, &message, flags);
    case SCA_LIBC_write:
        return libc->write(fd, buffer, size);
    case SCA_LIBC_writev:
        return libc->writev(fd, parts, 2);
    case SCA_LIBC_send:
        return libc->send(fd, buffer, size, flags);
    case SCA_LIBC_sendto:
        return libc->sendto(fd, buffer, size, flags, nobody, 0);
    default:
        return libc->sendmsg(fd, &message, flags);
    }
}
