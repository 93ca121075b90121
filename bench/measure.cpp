// Runs a command, then prints a last line with its wall time, its CPU time and its peak memory.
// usage: measure SECONDS COMMAND... The command is stopped after SECONDS.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  auto start = std::chrono::steady_clock::now();
  pid_t child = fork();
  if (child == 0) {
    alarm(atoi(argv[1]));
    execvp(argv[2], argv + 2);
    perror(argv[2]);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) return 2;
  std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
#ifdef __APPLE__
  long long bytes = usage.ru_maxrss;
#else
  long long bytes = usage.ru_maxrss * 1024LL;
#endif
  double cpu = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
               1e-6 * (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
  printf("\nseconds=%.6f cpu=%.6f bytes=%lld\n", seconds.count(), cpu, bytes);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
