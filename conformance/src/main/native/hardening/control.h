/* What each protection's file defines. */
#ifndef SCA_CONTROL_H
#define SCA_CONTROL_H

/* The exit statuses with --control (ProtectionCheck.java). */
enum { SCA_VIOLATION_TRAPPED = 42, SCA_VIOLATION_IGNORED = 43 };

/* Turns the protection on for this process, and calls `then`, which never returns: a new shadow
 * stack holds no return address. It returns only if the system refuses. */
void sca_enforce(void (*then)(void));
/* Breaks its rule, and so returns only if it is not in force. */
void sca_violate(void);

#endif
