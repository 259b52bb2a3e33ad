//! A context switch in inline assembly for x86-64, with its switchcheck adapter.
#![no_std]

use core::arch::{asm, global_asm};

type Entry = extern "C" fn(*mut u8);

// Calls the function in rbx with the argument in rbp.
global_asm!(
    ".globl pair_start",
    ".hidden pair_start",
    "pair_start:",
    "mov rdi, rbp",
    "xor ebp, ebp",
    "call rbx",
    "ud2",
);

extern "C" {
    fn pair_start();
}

/// # Safety
/// `stack` must be writable for `size` bytes.
#[no_mangle]
pub unsafe extern "C" fn sc_context_make(
    context: *mut usize,
    stack: *mut u8,
    size: usize,
    entry: Entry,
    arg: *mut u8,
) {
    let frame = ((stack as usize + size) & !15) - 24;
    let start: unsafe extern "C" fn() = pair_start;
    *(frame as *mut [usize; 3]) = [entry as usize, arg as usize, start as usize];
    *context = frame;
}

/// # Safety
/// `to` must be a context that was made or suspended.
#[no_mangle]
pub unsafe extern "C" fn sc_context_switch(from: *mut usize, to: *const usize) {
    // rbx and rbp cannot be operands. The compiler saves the other registers.
    asm!(
        "call 2f",
        "jmp 3f",
        "2:",
        "push rbp",
        "push rbx",
        "mov [rdi], rsp",
        "mov rsp, [rsi]",
        "pop rbx",
        "pop rbp",
        "ret",
        "3:",
        in("rdi") from,
        in("rsi") to,
        out("r12") _,
        out("r13") _,
        out("r14") _,
        out("r15") _,
        clobber_abi("C"),
    );
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
