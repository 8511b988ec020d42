; Installs for one user, with no administrator rights. The folder never changes, so clients stay connected.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tango"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "Tango gives Claude exact answers about your online shop.$\n$\nClick Install. It needs no administrator rights."
!define MUI_FINISHPAGE_TEXT "Right-click Tango's icon near the clock to import your shop and connect to Claude.$\n$\nIf you do not see it, look behind the ^ arrow."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Tango will be removed from this computer and from Claude and your other clients. Your shops are kept."

Name "Tango"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Tango"
BrandingText "Tango ${VERSION}"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Runs a command of the installed Tango and leaves its exit code in $0.
!macro Tango ARGUMENTS
  nsExec::ExecToLog '"$INSTDIR\tango.exe" ${ARGUMENTS}'
  Pop $0
!macroend

; Windows cannot replace a running program. Ask, rather than end a client's server in mid-answer.
!macro WaitUntilUnused PROGRAM
  StrCpy $1 0
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    IntOp $1 $1 + 1
    ${If} $1 < 10
      Sleep 500
    ${ElseIf} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Tango is in use. Quit Claude (from its icon near the clock) and any other app that uses Tango, then click Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Abort "Tango is in use, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

!macro StopTango
  ${If} ${FileExists} "$INSTDIR\tango.exe"
    !insertmacro WaitUntilUnused tango.exe
    !insertmacro Tango "tray --quit"
    !insertmacro WaitUntilUnused tango-tray.exe
  ${EndIf}
!macroend

Section Install
  !insertmacro StopTango
  RMDir /r "$INSTDIR\_internal"
  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  CreateShortcut "$SMPROGRAMS\Tango.lnk" "$INSTDIR\tango-tray.exe"
  ; Opens in Tango's folder, where `tango` works without a change to the user's PATH.
  CreateShortcut "$SMPROGRAMS\Tango command prompt.lnk" "$SYSDIR\cmd.exe" "/k tango --help" "$INSTDIR\tango.exe"

  WriteRegStr HKCU "${LISTING}" DisplayName "Tango"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\tango-tray.exe"
  WriteRegStr HKCU "${LISTING}" Publisher "${PUBLISHER}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1

  SetOutPath "$PROFILE"
  Exec '"$INSTDIR\tango-tray.exe"'
SectionEnd

Section Uninstall
  !insertmacro StopTango
  !insertmacro Tango "tray --no-start-at-login"
  !insertmacro Tango "disconnect --all"
  ${If} $0 != 0
    MessageBox MB_ICONEXCLAMATION "A client's settings could not be changed. Remove its 'tango' entry by hand; Show details names the file." /SD IDOK
  ${EndIf}

  Delete "$SMPROGRAMS\Tango.lnk"
  Delete "$SMPROGRAMS\Tango command prompt.lnk"
  DeleteRegKey HKCU "${LISTING}"
  ; By name, so that anything else the user keeps in the folder stays.
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\tango.exe"
  Delete "$INSTDIR\tango-tray.exe"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\THIRD-PARTY-LICENCES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
