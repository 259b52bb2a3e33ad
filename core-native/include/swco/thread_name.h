/* Private. Inlined code must match the library that it runs with, so any difference that matters is
 * in the name of the thread's record and stops the link. Raise the number when a record or a frame
 * changes. */
#if defined(SWCO_PORTABLE_BACKEND)
#define swco_thread swco_thread_1_portable
#elif defined(SWCO_NO_FP_CONTROL)
#define swco_thread swco_thread_1_without_fp_control
#else
#define swco_thread swco_thread_1_with_fp_control
#endif
