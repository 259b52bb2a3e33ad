/* What the process remembers about descriptor numbers, to save system calls. Any thread may use
 * it, and nothing here allocates. A number too large for the table is looked up afresh each time.
 */
#ifndef SWCO_HOOKS_KNOWLEDGE_H
#define SWCO_HOOKS_KNOWLEDGE_H

#include <stdbool.h>
#include <stdint.h>

/* The number was closed or has just been given to a new file. */
void swco_rt_file_changed(int fd);

/* The same, and ends this thread's waits for the file that had the number. */
void swco_rt_retire_file(int fd);

/* Too many were closed to go through them. */
void swco_rt_all_files_changed(void);

/* Some file's O_NONBLOCK or time-out changed. Duplicates share those, so no number is trusted. */
void swco_rt_settings_changed(void);

/* Differs for each file that the number has named; see poller.h. */
uint32_t swco_rt_identity(int fd);

/* Whether the socket blocks, with no time-out in either direction. */
bool swco_rt_blocks_for_ever(int socket_fd);

/* A guess that a read would find nothing, made only of sockets that block for ever. */
bool swco_rt_seems_drained(int fd);
void swco_rt_note_drained(int fd, bool drained);

#endif
