/* Included before any system header, so that the sources compile with no -D option. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
