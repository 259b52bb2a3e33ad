/* An intrusive first-in first-out list. Zeroed memory is an empty list, and a list may be moved. */
#ifndef SWCO_RT_LIST_H
#define SWCO_RT_LIST_H

#include <stddef.h>

struct link {
    struct link *next;
    struct link *previous;
};

struct list {
    struct link *first;
    struct link *last;
};

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - (offsetof(type, member))))

static inline void list_append(struct list *list, struct link *link) {
    link->next = NULL;
    link->previous = list->last;
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static inline void list_remove(struct list *list, struct link *link) {
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
}

#endif
