/* A program's own kernel: each thread below `count` adds `addend` to its int. */
#pragma once

static const char add_ptx[] =
    ".version 6.3\n"
    ".target sm_50\n"
    ".address_size 64\n"
    ".visible .entry add_to_ints(.param .u64 ints, .param .u32 count, .param .u32 addend)\n"
    "{\n"
    "    .reg .pred %beyond;\n"
    "    .reg .b32 %block, %threads, %index, %count, %addend, %value;\n"
    "    .reg .b64 %ints, %place;\n"
    "    ld.param.u64 %ints, [ints];\n"
    "    ld.param.u32 %count, [count];\n"
    "    ld.param.u32 %addend, [addend];\n"
    "    mov.u32 %block, %ctaid.x;\n"
    "    mov.u32 %threads, %ntid.x;\n"
    "    mov.u32 %index, %tid.x;\n"
    "    mad.lo.u32 %index, %block, %threads, %index;\n"
    "    setp.ge.u32 %beyond, %index, %count;\n"
    "    @%beyond ret;\n"
    "    cvt.u64.u32 %place, %index;\n"
    "    mad.lo.u64 %place, %place, 4, %ints;\n"
    "    ld.u32 %value, [%place];\n"
    "    add.u32 %value, %value, %addend;\n"
    "    st.u32 [%place], %value;\n"
    "    ret;\n"
    "}\n";
