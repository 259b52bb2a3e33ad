/* The script that the harness sends, and the events that answer it (SchedulerAgent.java).
 * WireProtocolIT fails if the two sides differ. Verb.java gives each verb's arguments. */
#ifndef SCA_SCRIPT_H
#define SCA_SCRIPT_H

#include "clock/clock.h"
#include "wire.h"

#include <errno.h> /* An event holds its values. */
#include <poll.h>
#include <sys/socket.h>

enum { SCA_MOST_STEPS = 1000, SCA_CONDS = 3, SCA_STACKS = 2, SCA_SOCKETS = 2 };
/* The pipes come first, then the socket pairs. End 2n is a pipe's read end. */
enum { SCA_PIPES = 2, SCA_CHANNELS = 4, SCA_ENDS = 2 * SCA_CHANNELS };
/* How long after a deadline the agent stops waiting: twice the lateness that the harness allows. */
enum { SCA_GIVE_UP_AFTER = 200 * SCA_MS };
/* The highest number that a step may ask a descriptor to have. */
enum { SCA_HIGHEST_NUMBER = 131072 };
enum { SCA_TASKS = 16, SCA_ARGUMENTS = 6, SCA_MOST_BYTES = 32768 };

enum sca_verb {
    SCA_YIELD,
    SCA_SPAWN,
    SCA_SPAWN_SHARED,
    SCA_SPIN,
    SCA_SLEEP,
    SCA_WORK,
    SCA_SET_WALL_CLOCK,
    SCA_INTERRUPT,
    SCA_CROWD,
    SCA_EMPTY_RUN,
    SCA_NEW_THREAD,
    SCA_SPAWN_LACKING,
    SCA_POLL_LACKING,
    SCA_FORK_HEIR,
    SCA_FORK_SLEEPER,
    SCA_WAIT,
    SCA_SIGNAL,
    SCA_BROADCAST,
    SCA_POLL_FILLERS,
    SCA_POLL,
    SCA_POLL_TWO,
    SCA_POLL_MANY,
    SCA_READ,
    SCA_WRITE,
    SCA_CLOSE,
    SCA_CLOSE_ANYWAY,
    SCA_VFORK_CLOSE,
    SCA_HANG_UP,
    SCA_REOPEN,
    SCA_OPEN_AT,
    SCA_CALL_SOCKET,
    SCA_CALL_SOCKET_AT,
    SCA_CALL_CONNECT,
    SCA_CALL_RECEIVE,
    SCA_CALL_SEND,
    SCA_CALL_POLL,
    SCA_CALL_ACCEPT,
    SCA_CALL_SELECT,
    SCA_CALL_SLEEP,
    SCA_CALL_NANOSLEEP,
    SCA_CALL_SET_MODE,
    SCA_CALL_SET_TIMEOUT,
    SCA_CALL_DUP,
    SCA_CALL_CLOSE,
    SCA_PEER_SENDS,
    SCA_PEER_CLOSES,
};

struct sca_step {
    word task, verb;
    int64_t argument[SCA_ARGUMENTS];
};

enum sca_mode { SCA_PROBE, SCA_RUN_TASKS, SCA_COMPARE_CALLS };

struct sca_script {
    word mode, step_count;
    word pause_ms, fine; /* Pace.java */
    struct sca_step steps[];
};

enum sca_event {
    SCA_STARTED = 1,
    SCA_CALLED,
    SCA_RETURNED,
    SCA_FINISHED,
    SCA_IDLE,
    SCA_RUN_RETURNED,
    SCA_NOT_CREATED,
    SCA_FRAME_CHANGED,
    SCA_PLAIN_RETURNED,
    SCA_PLAIN_WAITS,
    SCA_HOOKS_FOUND,
    SCA_PROBED,
    SCA_LIMIT_FOUND,
    SCA_INTERRUPTED,
};

struct sca_event_words {
    word time, readiness, value, error, detail;
};

/* An argument that is a choice (Slot.java) is one of these, or an index into one of the lists. */
enum sca_socket_kind { SCA_UNIX, SCA_TCP, SCA_LISTENER };
/* A refuser is bound, and does not listen. */
enum sca_target { SCA_UNIX_LISTENER, SCA_UNIX_REFUSER, SCA_TCP_LISTENER, SCA_TCP_REFUSER };
/* What a peer does. A script can ask only for the first two. */
enum sca_act { SCA_SENDS, SCA_CLOSES, SCA_DRAINS, SCA_CONNECTS };
enum sca_filler { SCA_NEGATIVE, SCA_SILENT };
/* What a call lacks. Any other value is the number of an allocation. */
enum { SCA_NO_DESCRIPTORS, SCA_NO_WATCHES = 6, SCA_LACKS };
enum sca_socket_mode { SCA_BLOCKING, SCA_NON_BLOCKING };
#define SCA_EVENTS_CHOICES POLLIN, POLLOUT, POLLIN | POLLOUT
#define SCA_RECEIVE_FLAG_CHOICES 0, MSG_DONTWAIT, MSG_PEEK, MSG_WAITALL
#define SCA_SEND_FLAG_CHOICES 0, MSG_DONTWAIT
#define SCA_SEND_SIZE_CHOICES 1, 1024, 16384
#define SCA_DELAY_CHOICES 5, 3000
#define SCA_SOCKET_TIMEOUT_CHOICES 0, 2000, 10000
#define SCA_POLL_TIMEOUT_CHOICES 0, 500, -1
/* More seconds than 64 bits of nanoseconds hold. */
#define SCA_AEONS (-2)
#define SCA_SELECT_TIMEOUT_CHOICES 0, 500, 10000, -1, SCA_AEONS
enum sca_duration { SCA_SHORT, SCA_LONG, SCA_NEGATIVE_SECONDS, SCA_TOO_MANY_NANOSECONDS };

#endif
