"""Names that C, C++ and the C library have taken."""

from __future__ import annotations

import re

_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t class co_await
    co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do
    double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
    requires restrict return short signed sizeof static static_assert static_cast struct switch template this
    thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile
    wchar_t while xor xor_eq
"""

# Function-like macros are left out: a member is never followed by a parenthesis.
_LIBRARY = """
    BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT CLOCKS_PER_SEC DECIMAL_DIG EOF FALSE FILE I INFINITY L_ctermid L_tmpnam
    LITTLE_ENDIAN MAXFLOAT NAN NDEBUG NFDBITS NSIG NULL P_tmpdir PDP_ENDIAN TRUE WCONTINUED WEOF WEXITED WNOHANG WNOWAIT
    WSTOPPED WUNTRACED complex errno i386 imaginary linux math_errhandling noreturn sa_handler sa_sigaction
    sched_priority st_atime st_ctime st_mtime stderr stdin stdout unix
    aligned_alloc at_quick_exit clock_gettime explicit_bzero fd_set jmp_buf posix_memalign quick_exit rand_r strerror_r
    strtok_r timespec_get va_arg va_copy va_end va_list va_start
"""

_WORDS = frozenset((_KEYWORDS + _LIBRARY).split())
_FAMILIES = re.compile(
    r"(vy|VY|VOLERY|CU|CUE|pthread|PTHREAD)_.*"
    r"|(u?int\w*|size|ssize|ptrdiff|max_align|time|clock|off|pid|float|double|div|ldiv|fpos|wint|locale|mode|key|id)_t"
    r"|(U?INT\w*|SIZE|SSIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC|[SU]?CHAR|U?SHRT|U?L?LONG|RAND|PATH|NAME|TMP|FILENAME|FOPEN"
    r"|MB_CUR|MB_LEN)_(MIN|MAX|WIDTH)"
    r"|(FLT|DBL|LDBL|M|FP|HUGE|SEEK|EXIT|LC|CLOCK|SIG|FD|MATH|TIME)_[A-Z0-9_]+[fl]?"
    r"|SIG(ABRT|ALRM|BUS|CHLD|CONT|FPE|HUP|ILL|INT|KILL|PIPE|QUIT|SEGV|STOP|TERM|TRAP|USR[12])"
    r"|E(ACCES|AGAIN|BADF|BUSY|CHILD|DOM|EXIST|FAULT|ILSEQ|INTR|INVAL|IO|ISDIR|LOOP|NOENT|NOMEM|NOSPC|PERM|PIPE|RANGE"
    r"|TIME)"
)

# A schema's header lies on the include path, where it would hide one of these.
HEADERS = frozenset(
    """
    alloca assert complex ctype dirent endian errno fcntl features fenv float inttypes iso646 limits locale malloc math
    memory pthread sched setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string
    strings tgmath threads time uchar unistd volery wchar wctype
    """.split()  # noqa: SIM905
)


def is_reserved(name: str) -> bool:
    return name in _WORDS or _FAMILIES.fullmatch(name) is not None
