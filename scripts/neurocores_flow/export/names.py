# SPDX-License-Identifier: Apache-2.0
"""The name of an export. It is the only user text that reaches HDL, YAML and make."""

import re
import unicodedata

from neurocores.errors import InputError
from neurocores_flow.hdl.ports import ports

MAX_LENGTH = 48

# VHDL is the strictest: it ignores case, and takes no doubled or trailing underscore.
_LEGAL = re.compile(r"[A-Za-z](_?[A-Za-z0-9])*")
_SYSTEMVERILOG = """
    accept_on alias always always_comb always_ff always_latch and assert assign assume automatic
    before begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle
    checker class clocking cmos config const constraint context continue cover covergroup
    coverpoint cross deassign default defparam design disable dist do edge else end endcase
    endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface
    endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable endtask
    enum event eventually expect export extends extern final first_match for force foreach forever
    fork forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins
    illegal_bins implements implies import incdir include initial inout input inside instance int
    integer interconnect interface intersect join join_any join_none large let liblist library
    local localparam logic longint macromodule matches medium modport module nand negedge nettype
    new nexttime nmos nor noshowcancelled not notif0 notif1 null or output package packed parameter
    pmos posedge primitive priority program property protected pull0 pull1 pulldown pullup
    pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real
    realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1
    s_always s_eventually s_nexttime s_until s_until_with scalared sequence shortint shortreal
    showcancelled signed small soft solve specify specparam static string strong strong0 strong1
    struct super supply0 supply1 sync_accept_on sync_reject_on table tagged task this throughout
    time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef
    union unique unique0 unsigned until until_with untyped use uwire var vectored virtual void wait
    wait_order wand weak weak0 weak1 while wildcard wire with within wor xnor xor
"""
_VHDL = """
    abs access after all architecture array assume_guarantee attribute block body buffer bus
    component configuration constant disconnect downto elsif entity exit fairness file generic
    group guarded impure in inertial inherit is label linkage literal loop map mod next of on open
    others out port postponed private procedure process range record register reject rem report
    restrict_guarantee rol ror select severity shared signal sla sll sra srl subtype then to
    transport unaffected units variable view vmode vpkg vprop vunit when
"""
# Words that simulators keep for themselves, and names that the wrapper uses.
_OTHERS = "bool wone wreal mailbox semaphore ieee std work init std_logic std_logic_vector"
_RESERVED = {*f"{_SYSTEMVERILOG} {_VHDL} {_OTHERS}".split(), *(port.name for port in ports(8))}


def checked_name(name: str) -> str:
    if not _LEGAL.fullmatch(name) or len(name) > MAX_LENGTH:
        raise InputError(
            f"the name {name!r} is no HDL identifier; start with a letter, and use up to "
            f"{MAX_LENGTH} ASCII letters and digits, with single underscores between them"
        )
    if name != name.lower():
        raise InputError(f"the name {name!r} has capitals, which VHDL would lose; use lower case")
    if name in _RESERVED:
        raise InputError(f"the name {name!r} is reserved in HDL; try {name}_model")
    return name


def default_name(stem: str) -> str:
    """Return the legal name that is closest to a file's name."""
    letters = unicodedata.normalize("NFKD", stem.casefold()).encode("ascii", "ignore").decode()
    name = "_".join(re.findall(r"[a-z0-9]+", letters.lower()))
    if not name[:1].isalpha():
        name = f"model_{name}"
    name = name[:MAX_LENGTH].rstrip("_")
    return f"{name}_model" if name in _RESERVED else name
