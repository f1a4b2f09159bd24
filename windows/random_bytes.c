/* bcryptprimitives.dll, which Windows has and Wine 8 lacks. Only the test under Wine uses it. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return RtlGenRandom(data, size);
}
