/* The gethostbyname family, on a helper thread; lookups.c says why it gets copies. */
#include "next.h"

#include "../scheduler/task.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char swco_rt_host_lookups_anchor = 0;

enum { FIRST_BUFFER_BYTES = 1024, ALIGNMENT = 16 };
enum query_kind { BY_NAME, BY_NAME_AND_FAMILY, BY_ADDRESS };

struct query {
    enum query_kind kind;
    const void *key;
    size_t key_size;
    int family;
};

/* One block: this, the buffer, and then the key. */
struct host_lookup {
    struct query query;
    struct hostent host;
    struct hostent *found;
    int result;
    int host_error;
    char *buffer;
    size_t size;
    _Alignas(ALIGNMENT) char room[];
};

static struct query by_name(const char *name, enum query_kind kind, int family) {
    return (struct query){kind, name, strlen(name) + 1, family};
}

static void find_host(void *arg) {
    struct host_lookup *lookup = arg;
    const struct query *query = &lookup->query;
    if (query->kind == BY_NAME) {
        lookup->result = NEXT(gethostbyname_r)(query->key, &lookup->host, lookup->buffer,
                                               lookup->size, &lookup->found, &lookup->host_error);
    } else if (query->kind == BY_NAME_AND_FAMILY) {
        lookup->result =
            NEXT(gethostbyname2_r)(query->key, query->family, &lookup->host, lookup->buffer,
                                   lookup->size, &lookup->found, &lookup->host_error);
    } else {
        lookup->result = NEXT(gethostbyaddr_r)(query->key, query->key_size, query->family,
                                               &lookup->host, lookup->buffer, lookup->size,
                                               &lookup->found, &lookup->host_error);
    }
}

/* The buffer is aligned as `model` is. NULL with errno if no lookup was made. */
static struct host_lookup *look_up(struct query query, const char *model, size_t size) {
    struct host_lookup *lookup = calloc(1, sizeof *lookup + ALIGNMENT + size + query.key_size);
    if (!lookup) {
        return NULL;
    }
    lookup->buffer = lookup->room + (uintptr_t)model % ALIGNMENT;
    lookup->size = size;
    lookup->query = query;
    lookup->query.key = memcpy(lookup->buffer + size, query.key, query.key_size);
    return swco_call_blocking(find_host, free, lookup) == 0 ? lookup : NULL;
}

/* Where something in the lookup's buffer lies in a copy of that. */
static void *moved(const struct host_lookup *lookup, char *copy, void *pointer) {
    uintptr_t offset = (uintptr_t)pointer - (uintptr_t)lookup->buffer;
    return offset < lookup->size ? copy + offset : pointer;
}

static char **moved_list(const struct host_lookup *lookup, char *copy, char **list) {
    char **entries = (char **)moved(lookup, copy, (void *)list);
    for (char **entry = entries; entries != list && *entry; entry++) {
        *entry = moved(lookup, copy, *entry);
    }
    return entries;
}

static int into_buffer(struct query query, struct hostent *host, char *buffer, size_t size,
                       struct hostent **found, int *host_error) {
    struct host_lookup *lookup = look_up(query, buffer, size);
    *found = NULL;
    if (!lookup) {
        *host_error = NETDB_INTERNAL;
        return errno;
    }
    if (lookup->found) {
        memcpy(buffer, lookup->buffer, size);
        *host = lookup->host;
        host->h_name = moved(lookup, buffer, host->h_name);
        host->h_aliases = moved_list(lookup, buffer, host->h_aliases);
        host->h_addr_list = moved_list(lookup, buffer, host->h_addr_list);
        *found = host;
    }
    *host_error = lookup->host_error;
    int result = lookup->result;
    free(lookup);
    return result;
}

/* The answer is the task's own, until its next lookup. */
static struct hostent *into_task(struct swco_task *task, struct query query) {
    struct host_lookup *lookup = look_up(query, NULL, FIRST_BUFFER_BYTES);
    while (lookup && lookup->result == ERANGE) {
        size_t size = 2 * lookup->size;
        free(lookup);
        lookup = look_up(query, NULL, size);
    }
    free(task->host);
    task->host = lookup;
    h_errno = lookup ? lookup->host_error : NETDB_INTERNAL;
    return lookup ? lookup->found : NULL;
}

struct hostent *gethostbyname(const char *name) {
    struct swco_task *task = name ? swco_rt_hooked_task() : NULL;
    return task ? into_task(task, by_name(name, BY_NAME, 0)) : NEXT(gethostbyname)(name);
}

struct hostent *gethostbyname2(const char *name, int family) {
    struct swco_task *task = name ? swco_rt_hooked_task() : NULL;
    return task ? into_task(task, by_name(name, BY_NAME_AND_FAMILY, family))
                : NEXT(gethostbyname2)(name, family);
}

struct hostent *gethostbyaddr(const void *address, socklen_t size, int family) {
    struct swco_task *task = address ? swco_rt_hooked_task() : NULL;
    return task ? into_task(task, (struct query){BY_ADDRESS, address, size, family})
                : NEXT(gethostbyaddr)(address, size, family);
}

int gethostbyname_r(const char *name, struct hostent *host, char *buffer, size_t size,
                    struct hostent **found, int *host_error) {
    return swco_rt_hooked_task()
               ? into_buffer(by_name(name, BY_NAME, 0), host, buffer, size, found, host_error)
               : NEXT(gethostbyname_r)(name, host, buffer, size, found, host_error);
}

int gethostbyname2_r(const char *name, int family, struct hostent *host, char *buffer, size_t size,
                     struct hostent **found, int *host_error) {
    return swco_rt_hooked_task()
               ? into_buffer(by_name(name, BY_NAME_AND_FAMILY, family), host, buffer, size, found,
                             host_error)
               : NEXT(gethostbyname2_r)(name, family, host, buffer, size, found, host_error);
}

int gethostbyaddr_r(const void *address, socklen_t address_size, int family, struct hostent *host,
                    char *buffer, size_t size, struct hostent **found, int *host_error) {
    return swco_rt_hooked_task()
               ? into_buffer((struct query){BY_ADDRESS, address, address_size, family}, host,
                             buffer, size, found, host_error)
               : NEXT(gethostbyaddr_r)(address, address_size, family, host, buffer, size, found,
                                       host_error);
}
