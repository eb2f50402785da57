/* The grammar of RFC 8259, and a message for each way in which people break it. jsmn sees only text that passed. */
#include "tree.h"

#include <ctype.h>
#include <string.h>

typedef struct scanner {
    vy_json_tree *tree;
    const char *at, *end;
    bool strict, has_comments;
    vy_error *error;
} scanner;

VY_PRINTF(4, 5) static bool refuse(scanner *s, vy_status status, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vy_error_vset(s->error, status, s->tree->file, format, arguments);
    va_end(arguments);
    vy_json_place_offset(s->tree, (uint32_t)(at - s->tree->text), s->error);
    return false;
}

#define MALFORMED(s, at, ...) refuse(s, VY_ERROR_SYNTAX, at, __VA_ARGS__)

static bool next_is(const scanner *s, char c) {
    return s->at < s->end && *s->at == c;
}

static bool starts_with(const scanner *s, const char *text) {
    size_t length = strlen(text);
    return (size_t)(s->end - s->at) >= length && memcmp(s->at, text, length) == 0;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word(char c) {
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '.' || c == '+' || c == '-';
}

static int word_length(const scanner *s, const char *start) {
    int length = 0;
    while (length < 40 && start + length < s->end && is_word(start[length])) length++;
    return length;
}

size_t vy_utf8_length(const char *text, size_t available) {
    const unsigned char *bytes = (const unsigned char *)text;
    unsigned lead = bytes[0];
    if (lead < 0x80) return 1;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || length > available) return 0;
    /* The second byte rules out overlong forms, surrogates, and what lies past U+10FFFF. */
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < low || bytes[1] > high) return 0;
    for (size_t i = 2; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
    }
    return length;
}

static bool not_utf8(scanner *s) {
    return MALFORMED(s, s->at, "the byte 0x%02X is not UTF-8; save the file as UTF-8", (unsigned char)*s->at);
}

static bool unexpected(scanner *s, const char *wanted) {
    if (s->at == s->end) return MALFORMED(s, s->at, "expected %s, but the text ends; is it cut short?", wanted);
    unsigned char c = (unsigned char)*s->at;
    int length = (int)vy_utf8_length(s->at, (size_t)(s->end - s->at));
    if (!length) return not_utf8(s);
    if (c < 0x20 || c == 0x7f || (c == 0xc2 && (unsigned char)s->at[1] < 0xa0)) {
        return MALFORMED(s, s->at, "expected %s, but found the control character U+%04X; remove it", wanted,
                         (unsigned char)s->at[length - 1]);
    }
    const char *remedy = "";
    if (c == '\'' || starts_with(s, "\xe2\x80\x9c") || starts_with(s, "\xe2\x80\x9d")) {
        remedy = "; strings take straight double quotes";
    } else if (starts_with(s, "\xc2\xa0")) {
        remedy = ", a no-break space; use a plain space";
    } else if (c == '#' && !s->strict) {
        remedy = "; a comment starts with //";
    } else if (is_word(*s->at)) {
        length = word_length(s, s->at);
    }
    return MALFORMED(s, s->at, "expected %s, but found `%.*s`%s", wanted, length, s->at, remedy);
}

static bool skip_comment(scanner *s) {
    const char *start = s->at;
    if (s->strict) return MALFORMED(s, start, "strict JSON has no comments; remove this one");
    s->has_comments = true;
    s->at += 2;
    if (start[1] == '/') {
        while (s->at < s->end && *s->at != '\n' && *s->at != '\r') s->at++;
        return true;
    }
    while (s->at < s->end && !starts_with(s, "*/")) s->at++;
    if (s->at == s->end) return MALFORMED(s, start, "this comment never ends; close it with */");
    s->at += 2;
    return true;
}

static bool skip_space(scanner *s) {
    for (;;) {
        const char *at = s->at;
        while (at < s->end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) at++;
        s->at = at;
        if (s->end - at < 2 || at[0] != '/' || (at[1] != '/' && at[1] != '*')) return true;
        if (!skip_comment(s)) return false;
    }
}

typedef enum code_unit { NOT_A_UNIT, CHARACTER, HIGH_SURROGATE, LOW_SURROGATE } code_unit;

static code_unit scan_code_unit(scanner *s) {
    if (s->end - s->at < 6 || !starts_with(s, "\\u")) return NOT_A_UNIT;
    const char *digits = s->at + 2;
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)digits[i])) return NOT_A_UNIT;
    }
    s->at += 6;
    if ((digits[0] | 0x20) != 'd' || digits[1] < '8') return CHARACTER;
    return (digits[1] | 0x20) < 'c' ? HIGH_SURROGATE : LOW_SURROGATE;
}

static bool scan_escape(scanner *s) {
    const char *start = s->at;
    if (s->end - start >= 2 && start[1] && strchr("\"\\/bfnrt", start[1])) {
        s->at += 2;
        return true;
    }
    code_unit unit = scan_code_unit(s);
    if (unit == NOT_A_UNIT) {
        return MALFORMED(s, start, "this is no JSON escape; write a backslash as \\\\, and use / in paths");
    }
    if (unit == CHARACTER || (unit == HIGH_SURROGATE && scan_code_unit(s) == LOW_SURROGATE)) return true;
    return MALFORMED(s, start, "`%.6s` is a lone surrogate, half of a character; give both halves", start);
}

static bool scan_string(scanner *s) {
    const char *start = s->at++;
    while (!next_is(s, '"')) {
        if (s->at == s->end || *s->at == '\n' || *s->at == '\r') {
            return MALFORMED(s, start, "this string does not end on its line; close it, or write a line break as \\n");
        }
        unsigned char c = (unsigned char)*s->at;
        if (c < 0x20) return MALFORMED(s, s->at, "a string cannot hold a control character; write it as \\u%04x", c);
        if (c == '\\') {
            if (!scan_escape(s)) return false;
        } else {
            size_t length = vy_utf8_length(s->at, (size_t)(s->end - s->at));
            if (!length) return not_utf8(s);
            s->at += length;
        }
        if (s->at - start - 1 > VY_JSON_MAX_STRING) {
            return refuse(s, VY_ERROR_LIMIT, start, "this string is longer than the limit of %d MiB",
                          VY_JSON_MAX_STRING >> 20);
        }
    }
    s->at++;
    return true;
}

static bool scan_digits(scanner *s) {
    const char *start = s->at;
    const char *at = start;
    while (at < s->end && is_digit(*at)) at++;
    s->at = at;
    return at > start;
}

static bool scan_number(scanner *s) {
    if (next_is(s, '-')) s->at++;
    if (next_is(s, '0')) {
        s->at++;
    } else if (!scan_digits(s)) {
        return false;
    }
    if (next_is(s, '.')) {
        s->at++;
        if (!scan_digits(s)) return false;
    }
    if (!next_is(s, 'e') && !next_is(s, 'E')) return true;
    s->at++;
    if (next_is(s, '+') || next_is(s, '-')) s->at++;
    return scan_digits(s);
}

static bool scan_literal(scanner *s, const char *literal) {
    if (!starts_with(s, literal)) return false;
    s->at += strlen(literal);
    return true;
}

static bool scan_word(scanner *s) {
    const char *start = s->at;
    bool numeric = is_digit(*start) || *start == '-' || *start == '+' || *start == '.';
    bool valid =
        numeric ? scan_number(s) : scan_literal(s, "true") || scan_literal(s, "false") || scan_literal(s, "null");
    if (valid && (s->at == s->end || !is_word(*s->at))) return true;

    int length = word_length(s, start);
    s->at = start + (*start == '-');
    if (starts_with(s, "NaN") || starts_with(s, "nan") || starts_with(s, "Inf") || starts_with(s, "inf")) {
        return MALFORMED(s, start, "JSON has no `%.*s`; write a finite number", length, start);
    }
    if (numeric) return MALFORMED(s, start, "`%.*s` is no JSON number; write it like 7, -0.5 or 2e3", length, start);
    return MALFORMED(s, start, "`%.*s` is no JSON value; write true, false or null, or put text in double quotes",
                     length, start);
}

static bool count_token(scanner *s) {
    if (++s->tree->count <= VY_JSON_MAX_TOKENS) return true;
    return refuse(s, VY_ERROR_LIMIT, s->at, "there are more keys and values than the limit of %d", VY_JSON_MAX_TOKENS);
}

static bool scan_key(scanner *s) {
    if (!next_is(s, '"')) return unexpected(s, "a key in double quotes");
    if (!count_token(s) || !scan_string(s) || !skip_space(s)) return false;
    if (!next_is(s, ':')) return unexpected(s, "`:` after the key");
    s->at++;
    return skip_space(s);
}

static bool scan_value(scanner *s, int depth);

static bool scan_container(scanner *s, int depth) {
    if (depth > VY_JSON_MAX_DEPTH) {
        return refuse(s, VY_ERROR_LIMIT, s->at, "the nesting is deeper than the limit of %d", VY_JSON_MAX_DEPTH);
    }
    bool object = *s->at++ == '{';
    char close = object ? '}' : ']';
    if (!skip_space(s)) return false;
    while (!next_is(s, close)) {
        if ((object && !scan_key(s)) || !scan_value(s, depth)) return false;
        const char *after = s->at;
        if (!skip_space(s)) return false;
        if (next_is(s, close)) break;
        if (next_is(s, '"') || (!object && s->at < s->end && (is_word(*s->at) || *s->at == '{' || *s->at == '['))) {
            return MALFORMED(s, after, "a comma is missing here, or a closing `%c`", close);
        }
        if (!next_is(s, ',')) return unexpected(s, object ? "`,` or `}`" : "`,` or `]`");
        const char *comma = s->at++;
        if (!skip_space(s)) return false;
        if (next_is(s, close)) return MALFORMED(s, comma, "trailing comma before `%c`; remove it", close);
    }
    s->at++;
    return true;
}

static bool scan_value(scanner *s, int depth) {
    if (!count_token(s)) return false;
    if (next_is(s, '{') || next_is(s, '[')) return scan_container(s, depth + 1);
    if (next_is(s, '"')) return scan_string(s);
    return s->at < s->end && is_word(*s->at) ? scan_word(s) : unexpected(s, "a value");
}

static bool scan_text(scanner *s) {
    if (starts_with(s, "\xff\xfe") || starts_with(s, "\xfe\xff") || (s->end - s->at >= 2 && !s->at[0] != !s->at[1])) {
        return MALFORMED(s, s->at, "the text is UTF-16; save the file as UTF-8");
    }
    if (starts_with(s, "\xef\xbb\xbf")) {
        if (s->strict) return MALFORMED(s, s->at, "strict JSON has no byte order mark; save the file without one");
        s->at = s->tree->text += 3;
        s->tree->length -= 3;
    }
    if (!skip_space(s)) return false;
    if (s->at == s->end) return MALFORMED(s, s->at, "the text is empty; it needs a value, such as {}");
    if (!scan_value(s, 0) || !skip_space(s)) return false;
    return s->at == s->end || unexpected(s, "the end of the text after its one value");
}

vy_status vy_json_validate(vy_json_tree *tree, bool strict, bool *has_comments, vy_error *error) {
    scanner s = {.tree = tree, .at = tree->text, .end = tree->text + tree->length, .strict = strict, .error = error};
    if (!scan_text(&s)) return error->status;
    *has_comments = s.has_comments;
    return VY_OK;
}
