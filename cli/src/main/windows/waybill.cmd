@echo off
rem Runs Waybill from a release. bin/waybill says why each flag is here.
setlocal EnableExtensions DisableDelayedExpansion
call :locate

set "flags=-XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Dsun.misc.unsafe.memory.access=allow"
if not defined java goto nojava
if not exist "%java%" goto nojava
"%java%" %flags% %WAYBILL_JAVA_OPTS% -jar "%jar%" %*
exit /b %ERRORLEVEL%

:nojava
>&2 echo error: Waybill needs Java 17 or newer, and none was found in JAVA_HOME or, without that, on the PATH
exit /b 1

rem Outside a subroutine, a script that was called by a quoted name takes the current folder for its own.
:locate
set "jar=%~dp0..\libexec\waybill.jar"
rem A bare name would be looked for in the current folder first.
for %%j in (java.exe) do set "java=%%~$PATH:j"
if not defined JAVA_HOME exit /b
set "java=%JAVA_HOME:"=%\bin\java.exe"
exit /b
