/* "Forest Explorer.exe": runs the launcher in the Python beside it, with the same arguments.
 * A batch file would have no icon, and would take the & in a dropped file's name as a command. */
#include <windows.h>
#include <shlwapi.h>
#include <stdio.h>

#define LONGEST 32768

static wchar_t python[LONGEST], command[LONGEST];

int wmain(void) {
    GetModuleFileNameW(NULL, python, LONGEST - 32);
    wcscpy(wcsrchr(python, L'\\'), L"\\python\\python.exe");
    /* -I keeps out any other Python's settings and packages, and the current folder. */
    _snwprintf(command, LONGEST - 1, L"\"%ls\" -I -m forest_ui.shell.launcher %ls", python,
               PathGetArgsW(GetCommandLineW()));

    SetConsoleTitleW(L"Forest Explorer");
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    DWORD status = 1, sharers[2];
    if (CreateProcessW(python, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
        puts("Starting Forest Explorer. Your browser will open in a moment.");
        fflush(stdout);
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
    } else if (PathFileExistsW(python)) {
        printf("Windows would not start the app's Python (error %lu).\n", GetLastError());
    } else {
        puts("Forest Explorer needs the folders that came with it.\n"
             "Right-click the zip, choose \"Extract All\", and start it from the new folder.");
    }

    /* After a double click the window is this program's own, and would close on the message. */
    if (status && GetConsoleProcessList(sharers, 2) == 1) {
        puts("\nPress Enter to close this window.");
        getchar();
    }
    return status;
}
