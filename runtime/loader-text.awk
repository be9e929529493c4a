# Turns the compiler's assembler text for loader.c into a C string that can end any unit.
#
#     awk -f loader-text.awk loader.s loader.s >loader-text.h
#
# The first pass collects the names that the text defines. The second moves everything into one
# COMDAT group, named after the entry point, and gives every name but the weak ones that prefix. Whatever it
# does not know to be harmless in someone else's unit is an error.

function fail(why) {
    print FILENAME ":" FNR ": " why ": " $0 | "cat >&2"
    failed = 1
    exit 1
}

function emit(line,    quoted, i, c) {
    for (i = 1; i <= length(line); i++) {
        c = substr(line, i, 1)
        quoted = quoted (c == "\t" ? "\\t" : c == "\\" || c == "\"" || c == "?" ? "\\" c : c)
    }
    print "    \"" quoted "\\n\""
}

function section(directive, name, flags, type) {
    emit("\t" directive " " name "." entry ",\"" flags "G\",@" type "," entry ",comdat")
}

function renamed(name) {
    if (name in exported)
        return name
    if (name ~ /^\.L/)
        return ".L" entry "." substr(name, 3)
    if (!(name in defined))
        fail("reference to " name ", which is outside the loader")
    return entry "." name
}

# Renames every symbol in `text`, sparing registers, numbers and relocation suffixes.
function with_new_names(text,    result, word) {
    while (match(text, /[%@]?[A-Za-z0-9_.]+/)) {
        word = substr(text, RSTART, RLENGTH)
        result = result substr(text, 1, RSTART - 1)
        text = substr(text, RSTART + RLENGTH)
        result = result (word ~ /^[%@0-9]/ || word == "." ? word : renamed(word))
    }
    return result text
}

NR == FNR {
    if ($1 == ".weak" && $2 ~ /enter/)
        entry = $2
    if ($1 == ".weak")
        exported[$2]
    else if ($1 == ".weakref" || $1 == ".set")
        defined[substr($2, 1, index($2, ",") - 1)]
    else if ($1 ~ /:$/)
        defined[substr($1, 1, length($1) - 1)]
    next
}

FNR == 1 {
    if (entry == "")
        fail("no entry point")
    print "/* Generated from runtime/loader.c by runtime/loader-text.awk. */"
    print "static const char sdfg_loader_text[] ="
    emit("\t.ifndef " entry)
    section(".pushsection", ".text", "ax", "progbits")
}

$1 == ".text" || $1 == ".bss" || $1 == ".section" {
    name = $1 == ".section" ? $2 : $1
    in_note = name ~ /^\.note/
    if (name ~ /^\.text/)
        section(".section", ".text", "ax", "progbits")
    else if (name ~ /^\.rodata/)
        section(".section", ".rodata", "a", "progbits")
    else if (name ~ /^\.bss/)
        section(".section", ".bss", "aw", "nobits")
    else if (!in_note)
        fail("unexpected section")
    next
}

in_note || NF == 0 || $1 ~ /^#/ || $1 == ".file" || $1 == ".ident" { next }

$1 == ".weakref" {
    if ($2 !~ /,dlsym$/)
        fail("unexpected weak reference")
    emit("\t.weakref " renamed(substr($2, 1, index($2, ",") - 1)) ",dlsym")
    next
}

$1 ~ /:$/ { emit(with_new_names($0)); next }

$1 ~ /^\.(cfi_.*|string|ascii|p2align|align|zero)$/ || $1 == "rep" || $1 == "lock" {
    if ($1 !~ /^\./ && NF > 2) {
        operands = substr($0, index($0, $2) + length($2))
        emit("\t" $1 " " $2 with_new_names(operands))
    } else {
        emit($0)
    }
    next
}

$1 ~ /^\./ && $1 !~ /^\.(type|size|set|weak|hidden|byte|value|long|quad)$/ {
    fail("unexpected directive")
}

{ emit("\t" $1 with_new_names(substr($0, index($0, $1) + length($1)))) }

END {
    if (failed)
        exit 1
    emit("\t.popsection")
    emit("\t.endif")
    print "    ;"
}
