/* The bare pair, with every fault that all CPUs can have. arch/NAME/pair.inc gives the instructions
 * and that CPU's own faults. It lists the registers again, so that a mistake in a table shows.
 *
 * A frame, from sp up:  a slot for each register, FP control, the return address, padding
 * A first frame has the entry function and its argument above that, in the top 16 bytes. */
#include "fault.h"

#define CONTROL (8 * SLOTS)
#define LINK (CONTROL + 8)
/* How far sp falls from those 16 bytes to the call of the entry function. */
#define BELOW_START (16 + CALLER_AREA)

/* What an architecture need not define. */
.set red_zone, 0
.set pushed_by_call, 0
#include "pair.inc"

.set frame, (LINK + 8 + 15) / 16 * 16
/* The padding puts the registers beyond the red zone, where the same order of steps is a fault. */
.irp name, stored_before_lowering, loaded_after_raising, one_instruction_window
.ifc FAULT, \name
    .set frame, frame + red_zone
.endif
.endr

/* How far sp is above the frame while registers are stored, and while they are loaded. */
.set store_lag, ODD * red_zone
.if store_lag > frame
    .set store_lag, frame
.endif
.set load_lead, store_lag
.ifc FAULT, stored_before_lowering
    .set store_lag, frame
.endif
.ifc FAULT, loaded_after_raising
    .set load_lead, frame
.endif

.macro store kind, name
    store_\kind \name
.ifc FAULT \name, register_harmed REGISTER
    clear_four_bytes (slot + HARMED_BYTE)
.endif
.endm

.macro load kind, name
.ifnc FAULT \name, register_dropped REGISTER
.ifnc FAULT \kind, floats_not_kept float
    load_\kind \name
.endif
.endif
.endm

.macro each_of move, kind, bytes, names:vararg
    .irp name, \names
    \move \kind, \name
    .set slot, slot + \bytes
    .endr
.endm

/* `slot` is each register's offset from sp. */
.macro each move, first
    .set slot, \first
    each_of \move, integer, 8, INTEGERS
#ifdef FLOATS
    each_of \move, float, 8, FLOATS
#endif
#ifdef VECTORS
    each_of \move, vector, 16, VECTORS
#endif
#ifdef CONDITIONS
    each_of \move, condition, 8, CONDITIONS
#endif
.endm

.macro load_first_two_swapped first, second, others:vararg
    .set slot, -load_lead
    load_integer \second
    .set slot, slot + 8
    load_integer \first
.endm

.macro function name
    .globl \name
    .type \name, %function
    .p2align 2
\name:
.endm

/* With no fault in its unwind rules, the switch has none, and a backtrace ends there. */
.set has_rules, 0
.irp name, unwind_rules_too_early, unwind_rule_for_sp_missing, unwind_rules_for_registers_missing
.ifc FAULT, \name
    .set has_rules, 1
.endif
.endr

    .text
function pair_switch
.if has_rules
    .cfi_startproc
.endif
.ifc FAULT, unwind_rules_too_early
    .cfi_adjust_cfa_offset frame
    .cfi_rel_offset LINK_REGISTER, LINK
.endif
    begin_switch
.ifc FAULT, breakpoint_left_in
    breakpoint
.endif
.ifc FAULT, caller_frame_written
    clear_four_bytes (pushed_by_call + CALLER_AREA)
    clear_four_bytes (pushed_by_call + 2 * CALLER_AREA) /* if the adapter has a frame */
.endif
.ifc FAULT, sp_misaligned_inside
    move_sp -too_small_a_step
    clear_four_bytes 0
    move_sp too_small_a_step
.endif
    move_sp (store_lag - frame)
.ifc FAULT, unwind_rules_for_registers_missing
    .cfi_adjust_cfa_offset frame
.endif
    each store, -store_lag
    move_sp -store_lag
    store_link_and_control
.ifc FAULT, unwind_rules_for_registers_missing
.if !pushed_by_call
    .cfi_rel_offset LINK_REGISTER, LINK
.endif
.endif
    store_sp
.ifc FAULT, sp_in_record
    point_sp_at_record
.endif
    load_sp
    load_link
.ifnc FAULT, fp_control_shared
    load_control
.endif
.ifc FAULT, one_instruction_window
    move_sp frame
    move_sp -frame
.endif
    move_sp load_lead
    each load, -load_lead
.ifc FAULT, loads_out_of_order
    load_first_two_swapped INTEGERS
.endif
    move_sp (frame - load_lead)
.ifc FAULT, unwind_rules_for_registers_missing
    .cfi_adjust_cfa_offset -frame
.endif
.ifc FAULT, sp_comes_back_low
    move_sp -8
.endif
.if ODD
    scramble
.endif
    end_switch
.if has_rules
    .cfi_endproc
.endif
    .size pair_switch, . - pair_switch

function pair_prepare
    prepare
    .size pair_prepare, . - pair_prepare

function pair_start
.Lstart:
    .cfi_startproc
.ifc FAULT, junk_return_address
    .cfi_def_cfa_offset BELOW_START + 32
    .cfi_offset LINK_REGISTER, -8
.else
    .cfi_undefined LINK_REGISTER
.endif
.ifc FAULT, sp_comes_back_low
    move_sp 8
.endif
    call_entry
    .cfi_endproc
    .size pair_start, . - pair_start

    .section .note.GNU-stack, "", %progbits
