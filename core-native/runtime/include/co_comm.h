/* libco's mutex for coroutines, for C++. */
#ifndef SWCO_CO_COMM_H
#define SWCO_CO_COMM_H

#include <cerrno>
#include <cstdlib>

#include <swco_runtime.h>

#include "co_routine.h"

/* The calls have no way to fail, so misuse aborts. Outside a coroutine it must not be held. */
class clsCoMutex {
  public:
    clsCoMutex() : mutex() {
        require(swco_mutex_create(&mutex) == 0);
    }
    ~clsCoMutex() {
        swco_mutex_destroy(mutex);
    }
    void CoLock() {
        while (swco_task_self() && swco_mutex_lock(mutex, -1) != 0) {
            require(errno != EDEADLK);
        }
    }
    void CoUnLock() {
        require(!swco_task_self() || swco_mutex_unlock(mutex) == 0);
    }

  private:
    clsCoMutex(const clsCoMutex &);
    clsCoMutex &operator=(const clsCoMutex &);
    static void require(bool holds) {
        if (!holds) {
            std::abort();
        }
    }
    swco_mutex *mutex;
};

class clsSmartLock {
  public:
    clsSmartLock(clsCoMutex *held) : mutex(held) {
        mutex->CoLock();
    }
    ~clsSmartLock() {
        mutex->CoUnLock();
    }

  private:
    clsCoMutex *mutex;
};

#endif
