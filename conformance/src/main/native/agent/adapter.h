/* A subject defines only some of the adapter; the rest are null. */
#ifndef SCA_ADAPTER_H
#define SCA_ADAPTER_H

#include <switchcheck.h>

#pragma weak sc_context_make
#pragma weak sc_context_switch
#pragma weak sc_create
#pragma weak sc_resume
#pragma weak sc_yield
#pragma weak sc_destroy
#pragma weak sc_thread_init
#pragma weak sc_transfer
#pragma weak sc_shared_stack_create
#pragma weak sc_shared_stack_destroy

#endif
