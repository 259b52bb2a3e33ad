// Makes a switch from each place where C++ exceptions depend on per-thread state.
#include <cstdint>
#include <exception>

namespace {

using word = std::uint64_t;
using Switch = void (*)(void *);

// The order is that of Site in the harness.
enum Site : std::uint8_t { PLAIN, CATCH, CLEANUP };

struct Thrown {
    word value;
};

struct SwitchOnCleanup {
    Switch switch_away;
    void *session;
    word *in_flight;

    ~SwitchOnCleanup() {
        switch_away(session);
        *in_flight = static_cast<word>(std::uncaught_exceptions());
    }
};

} // namespace

// seen[0] is the exception caught after the switch; seen[1] how many were in flight just after it.
extern "C" void sca_switch_amid_exceptions(word site, word thrown, Switch switch_away,
                                           void *session, word seen[2]) {
    try {
        if (site == CLEANUP) {
            [[maybe_unused]] const SwitchOnCleanup cleanup{switch_away, session, &seen[1]};
            throw Thrown{thrown};
        }
        if (site == CATCH) {
            try {
                throw Thrown{thrown};
            } catch (const Thrown &) {
                switch_away(session);
                seen[1] = static_cast<word>(std::uncaught_exceptions());
                if (std::current_exception()) {
                    throw;
                }
            }
            return;
        }
        switch_away(session);
        seen[1] = static_cast<word>(std::uncaught_exceptions());
        throw Thrown{thrown};
    } catch (const Thrown &caught) {
        seen[0] = caught.value;
    }
}
