// Boost.Context's fcontext, as a context adapter.
#include <boost/context/detail/fcontext.hpp>
#include <switchcheck.h>

namespace {

namespace boost_context = boost::context::detail;

struct Context {
    boost_context::fcontext_t suspended;
    Context *resumer; // who last switched here, and so whom an arrival must record
    sc_entry entry;
    void *arg;
};

// A jump tells only its target where the caller was suspended.
Context *arrive(boost_context::transfer_t transfer) {
    auto *self = static_cast<Context *>(transfer.data);
    self->resumer->suspended = transfer.fctx;
    return self;
}

void start(boost_context::transfer_t transfer) {
    const Context *self = arrive(transfer);
    self->entry(self->arg);
}

} // namespace

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    void *top = static_cast<char *>(stack) + size;
    *static_cast<Context *>(context) = {boost_context::make_fcontext(top, size, start), nullptr,
                                        entry, arg};
}

void sc_context_switch(void *from, void *to) {
    auto *target = static_cast<Context *>(to);
    target->resumer = static_cast<Context *>(from);
    arrive(boost_context::jump_fcontext(target->suspended, target));
}
