/* getaddrinfo and getnameinfo, on a helper thread. It gets copies of their arguments, because the
 * task's stack may be shared, and a cancelled task does not wait for the answer. */
#include "next.h"

#include "../scheduler/task.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char swco_rt_lookups_anchor = 0;

struct address_lookup {
    char *node;
    char *service;
    struct addrinfo hints;
    bool has_hints;
    struct addrinfo *found;
    int result;
};

static void find_addresses(void *arg) {
    struct address_lookup *lookup = arg;
    lookup->result = NEXT(getaddrinfo)(lookup->node, lookup->service,
                                       lookup->has_hints ? &lookup->hints : NULL, &lookup->found);
}

static void discard_addresses(void *arg) {
    struct address_lookup *lookup = arg;
    if (lookup->found) {
        freeaddrinfo(lookup->found);
    }
    free(lookup->node);
    free(lookup->service);
    free(lookup);
}

int getaddrinfo(const char *node, const char *service, const struct addrinfo *hints,
                struct addrinfo **found) {
    if (!swco_rt_hooked_task() || !node || (hints && (hints->ai_flags & AI_NUMERICHOST))) {
        return NEXT(getaddrinfo)(node, service, hints, found);
    }
    struct address_lookup *lookup = malloc(sizeof *lookup);
    if (!lookup) {
        return EAI_MEMORY;
    }
    *lookup = (struct address_lookup){.node = strdup(node),
                                      .service = service ? strdup(service) : NULL,
                                      .hints = hints ? *hints : (struct addrinfo){0},
                                      .has_hints = hints != NULL,
                                      .result = EAI_MEMORY};
    if (lookup->node && (lookup->service || !service) &&
        swco_call_blocking(find_addresses, discard_addresses, lookup) != 0) {
        return EAI_SYSTEM;
    }
    int result = lookup->result;
    if (result == 0) {
        *found = lookup->found;
        lookup->found = NULL;
    }
    discard_addresses(lookup);
    return result;
}

struct name_lookup {
    struct sockaddr_storage address;
    socklen_t address_size, host_size, service_size;
    int flags;
    int result;
    char host[NI_MAXHOST];
    char service[NI_MAXHOST];
};

static void find_names(void *arg) {
    struct name_lookup *lookup = arg;
    lookup->result = NEXT(getnameinfo)((const struct sockaddr *)&lookup->address,
                                       lookup->address_size, lookup->host, lookup->host_size,
                                       lookup->service_size ? lookup->service : NULL,
                                       lookup->service_size, lookup->flags);
}

static socklen_t within_limit(const char *buffer, socklen_t size) {
    return !buffer ? 0 : size < NI_MAXHOST ? size : NI_MAXHOST;
}

int getnameinfo(const struct sockaddr *address, socklen_t address_size, char *host,
                socklen_t host_size, char *service, socklen_t service_size, int flags) {
    if (!swco_rt_hooked_task() || !address || address_size > sizeof(struct sockaddr_storage) ||
        !host || !host_size || (flags & NI_NUMERICHOST)) {
        return NEXT(getnameinfo)(address, address_size, host, host_size, service, service_size,
                                 flags);
    }
    struct name_lookup *lookup = malloc(sizeof *lookup);
    if (!lookup) {
        return EAI_MEMORY;
    }
    *lookup = (struct name_lookup){.address_size = address_size,
                                   .host_size = within_limit(host, host_size),
                                   .service_size = within_limit(service, service_size),
                                   .flags = flags};
    memcpy(&lookup->address, address, address_size);
    if (swco_call_blocking(find_names, free, lookup) != 0) {
        return EAI_SYSTEM;
    }
    int result = lookup->result;
    if (result == 0) {
        memcpy(host, lookup->host, strlen(lookup->host) + 1);
        if (lookup->service_size) {
            memcpy(service, lookup->service, strlen(lookup->service) + 1);
        }
    }
    free(lookup);
    return result;
}
