; Installs RoC for one user. installers.py defines APPLICATION, VERSION, ICON, SETUP and KIB.

; NSIS for Windows makes only 32-bit installers. Debian's also makes 64-bit ones, which need no 32-bit Wine.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor /SOLID lzma
SetCompressorDictSize 32 ; the two programs are nearly the same, and this reaches from one to the other

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define CLASSES "Software\Classes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\RoC"
!define OPEN '"$INSTDIR\roc-gui.exe" "%1"'

Name "RoC"
BrandingText "RoC ${VERSION}"
OutFile "${SETUP}"
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
InstallDir "$LOCALAPPDATA\Programs\RoC"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\roc-gui.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Spanish
!insertmacro MUI_LANGUAGE SimpChinese
LangString Running ${LANG_ENGLISH} "RoC is running. Close it, and try again."
LangString Running ${LANG_SPANISH} "RoC está en ejecución. Ciérrelo y vuelva a intentarlo."
LangString Running ${LANG_SIMPCHINESE} "RoC 正在运行。请将其关闭后重试。"
LangString Taken ${LANG_ENGLISH} "Another program is in $INSTDIR. Choose another folder."
LangString Taken ${LANG_SPANISH} "Hay otro programa en $INSTDIR. Elija otra carpeta."
LangString Taken ${LANG_SIMPCHINESE} "$INSTDIR 中已有其他程序。请选择其他文件夹。"
LangString TooOld ${LANG_ENGLISH} "RoC needs Windows 10 or later. Install it anyway?"
LangString TooOld ${LANG_SPANISH} "RoC necesita Windows 10 o posterior. ¿Instalarlo de todos modos?"
LangString TooOld ${LANG_SIMPCHINESE} "RoC 需要 Windows 10 或更高版本。仍要安装吗？"

; The same as in roc_gui/association.py.
!macro EachFileType action
  !insertmacro ${action} ".rocp" "RoC.Project" "RoC project"
  !insertmacro ${action} ".roc" "RoC.Classifier" "RoC classifier"
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

!macro Register suffix kind title
  ReadRegStr $0 HKCU "${CLASSES}\${suffix}" ""
  ${If} $0 != ""
  ${AndIf} $0 != "${kind}"
    WriteRegStr HKCU "${CLASSES}\${kind}" Displaced $0
  ${EndIf}
  WriteRegStr HKCU "${CLASSES}\${suffix}" "" "${kind}"
  WriteRegStr HKCU "${CLASSES}\${kind}" "" "${title}"
  WriteRegStr HKCU "${CLASSES}\${kind}\DefaultIcon" "" "$INSTDIR\roc-gui.exe,0"
  WriteRegStr HKCU "${CLASSES}\${kind}\shell\open\command" "" '${OPEN}'
!macroend

; A type that another program or another copy of RoC has taken since stays theirs.
!macro Unregister suffix kind title
  ReadRegStr $0 HKCU "${CLASSES}\${kind}\shell\open\command" ""
  ${If} $0 == '${OPEN}'
    ReadRegStr $0 HKCU "${CLASSES}\${suffix}" ""
    ReadRegStr $1 HKCU "${CLASSES}\${kind}" Displaced
    ${If} $0 == "${kind}"
      ${If} $1 != ""
        WriteRegStr HKCU "${CLASSES}\${suffix}" "" $1
      ${Else}
        DeleteRegValue HKCU "${CLASSES}\${suffix}" ""
        DeleteRegKey /ifempty HKCU "${CLASSES}\${suffix}"
      ${EndIf}
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\${kind}"
  ${EndIf}
!macroend

; A running program cannot be opened for writing.
!macro RequireClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Never the whole folder, where the user may have saved work.
!macro RemoveProgram folder
  !insertmacro RequireClosed "${folder}\roc-gui.exe"
  !insertmacro RequireClosed "${folder}\roc.exe"
  RMDir /r "${folder}\_internal"
  Delete "${folder}\roc-gui.exe"
  Delete "${folder}\roc.exe"
  Delete "${folder}\THIRD-PARTY-LICENCES.txt"
  Delete "${folder}\uninstall.exe"
  RMDir "${folder}"
!macroend

Section
  ${IfNot} ${AtLeastWin10}
  ${AndIf} ${Cmd} `MessageBox MB_YESNO|MB_ICONEXCLAMATION "$(TooOld)" /SD IDYES IDNO`
    Abort
  ${EndIf}
  ; Every program made with PyInstaller has an _internal.
  ${If} ${FileExists} "$INSTDIR\_internal\*.*"
  ${OrIf} ${FileExists} "$INSTDIR\uninstall.exe"
    ${IfNot} ${FileExists} "$INSTDIR\roc-gui.exe"
    ${AndIfNot} ${FileExists} "$INSTDIR\_internal\roc_resources\*.*"
      MessageBox MB_ICONSTOP "$(Taken)" /SD IDOK
      Abort
    ${EndIf}
  ${EndIf}

  ReadRegStr $2 HKCU "${ENTRY}" InstallLocation
  !insertmacro RemoveProgram $INSTDIR
  SetOutPath $INSTDIR
  ${If} $2 != ""
  ${AndIf} ${FileExists} "$2\roc-gui.exe" ; the last version is in another folder
    !insertmacro RemoveProgram $2
  ${EndIf}
  File "${APPLICATION}\roc-gui.exe" "${APPLICATION}\roc.exe" "${APPLICATION}\THIRD-PARTY-LICENCES.txt"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$INSTDIR\_internal"
  File /r "${APPLICATION}\_internal\*"

  SetOutPath $DOCUMENTS ; RoC starts here, so that nothing is saved among its own files
  CreateShortcut "$SMPROGRAMS\RoC.lnk" "$INSTDIR\roc-gui.exe"
  !insertmacro EachFileType Register
  WriteRegStr HKCU "${ENTRY}" DisplayName "RoC"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\roc-gui.exe,0"
  WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KIB}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram $INSTDIR
  RMDir /r "$LOCALAPPDATA\RoC\cache"
  RMDir "$LOCALAPPDATA\RoC" ; stays if it holds the user's settings
  Delete "$SMPROGRAMS\RoC.lnk"
  !insertmacro EachFileType Unregister
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
