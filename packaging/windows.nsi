; The installer that `cargo xtask windows` makes. It installs for one user, and so needs no administrator.
; That task defines STAGE, the folder of the files to install, and VERSION and OUTPUT.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh

!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tarjuman"
!define WEBVIEW "Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}"
!define WINDOW "$INSTDIR\tarjuman-desktop.exe"

Name "Tarjuman"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Tarjuman"

!define MUI_ICON "..\assets\icons\icon.ico"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_LICENSE "${STAGE}\LICENSE"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Associate EXTENSION NAME
  WriteRegStr HKCU "${CLASSES}\.${EXTENSION}" "" "Tarjuman.${EXTENSION}"
  WriteRegStr HKCU "${CLASSES}\Tarjuman.${EXTENSION}" "" "${NAME}"
  WriteRegStr HKCU "${CLASSES}\Tarjuman.${EXTENSION}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\Tarjuman.${EXTENSION}\shell\open\command" "" '"${WINDOW}" "%1"'
!macroend

!macro Dissociate EXTENSION
  DeleteRegKey HKCU "${CLASSES}\.${EXTENSION}"
  DeleteRegKey HKCU "${CLASSES}\Tarjuman.${EXTENSION}"
!macroend

Section
  SetOutPath "$INSTDIR"
  File /r "${STAGE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Tarjuman.lnk" "${WINDOW}"
  !insertmacro Associate tarjuman "Tarjuman project"
  !insertmacro Associate tarjuman-batch "Tarjuman batch"
  WriteRegStr HKCU "${UNINSTALL}" DisplayName "Tarjuman"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'

  ReadRegStr $0 HKLM "SOFTWARE\WOW6432Node\${WEBVIEW}" pv
  ReadRegStr $1 HKCU "Software\${WEBVIEW}" pv
  ${If} "$0$1" == ""
    MessageBox MB_ICONEXCLAMATION "Tarjuman's window needs the Microsoft Edge WebView2 Runtime, which this computer lacks. \
      Please install it from Microsoft's website." /SD IDOK
  ${EndIf}
SectionEnd

; Only what was installed is removed. The user's projects, clients and models lie elsewhere, and stay.
Section Uninstall
  Delete "$SMPROGRAMS\Tarjuman.lnk"
  !insertmacro Dissociate tarjuman
  !insertmacro Dissociate tarjuman-batch
  DeleteRegKey HKCU "${UNINSTALL}"
  Delete "$INSTDIR\tarjuman.exe"
  Delete "$INSTDIR\tarjuman-lab.exe"
  Delete "${WINDOW}"
  Delete "$INSTDIR\WebView2Loader.dll"
  Delete "$INSTDIR\LICENSE"
  Delete "$INSTDIR\NOTICES.md"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
