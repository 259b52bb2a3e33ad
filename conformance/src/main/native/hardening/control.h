/* What each protection's file defines. */
#ifndef SCA_CONTROL_H
#define SCA_CONTROL_H

#include <stdbool.h>

/* Turns the protection on for this process. Returns false if the system refuses. */
bool sca_enforce(void);
/* Breaks its rule, and so returns only if it is not in force. */
void sca_violate(void);

#endif
