; The setup program, for one user and without admin rights. for_windows.py defines the ${NAMES} that are not defined here.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID zlib

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\MixSieve"
!define UNINSTALLER "uninstall-mixsieve.exe"
!define APP_LINK "$SMPROGRAMS\MixSieve.lnk"
!define SHELL_LINK "$SMPROGRAMS\MixSieve command line.lnk"

Name "MixSieve"
BrandingText "MixSieve ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\MixSieve"
InstallDirRegKey HKCU "${KEY}" InstallLocation

!define MUI_ICON "${BUNDLE}/mixsieve.ico"
!define MUI_UNICON "${BUNDLE}/mixsieve.ico"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "Open MixSieve"
!define MUI_FINISHPAGE_RUN_FUNCTION OpenApp
!define MUI_UNCONFIRMPAGE_TEXT_TOP "MixSieve will be removed. Your own files stay, even those in its folder."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running copy could be only half removed. Windows lets nobody write to a program while it runs.
!macro WaitUntilClosed folder program
    ${DoWhile} ${FileExists} "${folder}\${PYTHON}\${program}"
        ClearErrors
        FileOpen $0 "${folder}\${PYTHON}\${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "MixSieve is running. Close it, then choose Retry." /SD IDCANCEL IDCANCEL`
            Abort "MixSieve is running, so nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

; Only the older copy's own uninstaller knows which files are its.
!macro RemoveCopyIn folder
    ${If} ${FileExists} "${folder}\${UNINSTALLER}"
        !insertmacro WaitUntilClosed "${folder}" python.exe
        !insertmacro WaitUntilClosed "${folder}" pythonw.exe
        DetailPrint "Removing the earlier copy in ${folder}"
        ExecWait '"${folder}\${UNINSTALLER}" /S _?=${folder}'
        Delete "${folder}\${UNINSTALLER}"
        RMDir "${folder}"
    ${EndIf}
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "MixSieve needs Windows 10 or later." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Function OpenApp
    ExecShell open "${APP_LINK}"
FunctionEnd

Section
    ; Before the working copy is given up for it.
    CreateDirectory "$INSTDIR"
    ClearErrors
    GetTempFileName $0 "$INSTDIR"
    ${If} ${Errors}
        MessageBox MB_ICONSTOP "You may not write to $INSTDIR. Start again, and choose a folder of your own." /SD IDOK
        Abort
    ${EndIf}
    Delete $0

    ReadRegStr $1 HKCU "${KEY}" InstallLocation
    ${If} $1 != ""
        !insertmacro RemoveCopyIn $1
    ${EndIf}
    !insertmacro RemoveCopyIn $INSTDIR

    ; The uninstaller comes first, so that an interrupted installation can be removed too.
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\${UNINSTALLER}"
    WriteRegStr HKCU "${KEY}" DisplayName "MixSieve"
    WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${KEY}" DisplayIcon "$INSTDIR\mixsieve.ico"
    WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
    WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
    WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${KEY}" NoModify 1
    WriteRegDWORD HKCU "${KEY}" NoRepair 1
    File /r "${BUNDLE}/*"

    ; A shortcut starts in the output path. The shell reads the folder from there, so no quote in its name can break it.
    CreateShortcut "${SHELL_LINK}" "$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" \
        `-NoLogo -NoExit -Command "$$env:Path = [Environment]::CurrentDirectory + ';' + $$env:Path; Set-Location ~; mixsieve --help"`
    SetOutPath "$PROFILE"
    CreateShortcut "${APP_LINK}" "$INSTDIR\${PYTHON}\pythonw.exe" "-I -m mixsieve_gui" "$INSTDIR\mixsieve.ico" 0 \
        SW_SHOWNORMAL "" "Find differentially expressed genes and pathways"
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed $INSTDIR python.exe
    !insertmacro WaitUntilClosed $INSTDIR pythonw.exe
    !include "${REMOVAL}"
    Delete "${APP_LINK}"
    Delete "${SHELL_LINK}"
    DeleteRegKey HKCU "${KEY}"
    Delete "$INSTDIR\${UNINSTALLER}"
    RMDir "$INSTDIR"
SectionEnd
