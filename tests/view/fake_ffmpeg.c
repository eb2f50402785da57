/* Stands in for ffmpeg on Windows: copies its input to the file that its last argument names, or fails if FAIL is set.
 * An input file must exist. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (getenv("FAIL")) return fputs("no such encoder\n", stderr), 1;
    for (int k = 1; k + 2 < argc; k++) {
        if (strncmp(argv[k], "file:", 5) == 0 && _access(argv[k] + 5, 0) != 0) return perror(argv[k]), 1;
    }
    const char *url = argv[argc - 1];
    FILE *output = strncmp(url, "file:", 5) == 0 ? fopen(url + 5, "wb") : NULL;
    if (!output) return perror(url), 1;
    _setmode(_fileno(stdin), O_BINARY);
    char block[1 << 16];
    for (size_t count; (count = fread(block, 1, sizeof block, stdin));) fwrite(block, 1, count, output);
    return fclose(output) != 0;
}
