/* libco's closures, for C++. Each takes up to seven variables.
 *
 * `co_ref(shared, total, list);` makes an object whose members total and list are references.
 *
 * `co_func(job, shared, i) { ... } co_func_end;` makes a class. `new job(shared, i)` copies both
 * variables, and exec() runs the block.
 */
#ifndef SWCO_CO_CLOSURE_H
#define SWCO_CO_CLOSURE_H

struct stCoClosure_t {
    virtual void exec() = 0;
    virtual ~stCoClosure_t() {}
};

/* clang-format off */
/* SWCO_EACH(f, owner, a, b) gives f(owner, a) f(owner, b). */
#define SWCO_EACH_0(f, ...)
#define SWCO_EACH_1(f, owner, x, ...) f(owner, x) SWCO_EACH_0(f, owner, __VA_ARGS__)
#define SWCO_EACH_2(f, owner, x, ...) f(owner, x) SWCO_EACH_1(f, owner, __VA_ARGS__)
#define SWCO_EACH_3(f, owner, x, ...) f(owner, x) SWCO_EACH_2(f, owner, __VA_ARGS__)
#define SWCO_EACH_4(f, owner, x, ...) f(owner, x) SWCO_EACH_3(f, owner, __VA_ARGS__)
#define SWCO_EACH_5(f, owner, x, ...) f(owner, x) SWCO_EACH_4(f, owner, __VA_ARGS__)
#define SWCO_EACH_6(f, owner, x, ...) f(owner, x) SWCO_EACH_5(f, owner, __VA_ARGS__)
#define SWCO_EACH_7(f, owner, x, ...) f(owner, x) SWCO_EACH_6(f, owner, __VA_ARGS__)
#define SWCO_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define SWCO_EACH(f, ...) SWCO_NINTH(__VA_ARGS__, SWCO_EACH_7, SWCO_EACH_6, SWCO_EACH_5, SWCO_EACH_4, \
    SWCO_EACH_3, SWCO_EACH_2, SWCO_EACH_1, SWCO_EACH_0, ~)(f, __VA_ARGS__, ~)

#define SWCO_TYPE_OF(owner, x) typedef __decltype(x) swco_type_##owner##_##x;
#define SWCO_REFERENCE(owner, x) swco_type_##owner##_##x &x;
#define SWCO_COPY(owner, x) swco_type_##owner##_##x x;
#define SWCO_TAKE_REFERENCE(owner, x) swco_type_##owner##_##x &swco_given_##x,
#define SWCO_TAKE_COPY(owner, x) const swco_type_##owner##_##x &swco_given_##x,
#define SWCO_INITIALISE(owner, x) x(swco_given_##x),
#define SWCO_PASS(owner, x) x,
#define SWCO_COUNT(owner, x) + 1

#define SWCO_MEMBERS(type, member, parameter, ...)                                                 \
    SWCO_EACH(member, __VA_ARGS__)                                                                 \
    int _member_cnt;                                                                               \
    type(SWCO_EACH(parameter, __VA_ARGS__) int = 0)                                                \
        : SWCO_EACH(SWCO_INITIALISE, __VA_ARGS__) _member_cnt(0 SWCO_EACH(SWCO_COUNT, __VA_ARGS__)) {}

#define co_ref(name, ...)                                                                          \
    SWCO_EACH(SWCO_TYPE_OF, name, ##__VA_ARGS__)                                                   \
    struct type_##name {                                                                           \
        SWCO_MEMBERS(type_##name, SWCO_REFERENCE, SWCO_TAKE_REFERENCE, name, ##__VA_ARGS__)        \
    } name(SWCO_EACH(SWCO_PASS, name, ##__VA_ARGS__) 0);

#define co_func(name, ...)                                                                         \
    SWCO_EACH(SWCO_TYPE_OF, name, ##__VA_ARGS__)                                                   \
    struct name : stCoClosure_t {                                                                  \
        SWCO_MEMBERS(name, SWCO_COPY, SWCO_TAKE_COPY, name, ##__VA_ARGS__)                         \
        void exec()

#define co_func_end }
/* clang-format on */

#endif
