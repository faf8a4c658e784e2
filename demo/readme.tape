# The README's demo. To draw it, build, and run from the repository's root: dist/trec.cjs tape demo/readme.tape
Output docs/images/demo.gif

Set Theme "Catppuccin Mocha"
Set Columns 102
Set Rows 18
Set FontSize 15
Set LetterSpacing 0
Set LineHeight 1.15
Set Padding 16
Set PixelRatio 2
Set WindowBar Colorful
Set BorderRadius 10
Set MarginFill ""
Set Title "A test is a text file"
Set TypingSpeed 45ms

Hide
Type "PATH=$PWD:$PATH; clear" Enter
Show

Pause 500ms
Type "cat deploy.tape" Enter
Pause 3s
Type "trec verify deploy.tape" Enter
Screen no styles
  |> cat deploy.tape
  |Start "./deploy"
  |Expect "which stage?"
  |Type "staging" Enter
  |Screen no styles
  |  |Deploy to which stage? staging
  |  |✓ 3 services are live on staging, build {\{number}}
  |> trec verify deploy.tape
  |ok deploy.tape  2 checks in {{duration under 1m}}
  |1 passed
  |>
Pause 2s

Type "sed -i 's/3 services/2 services/' deploy" Enter
Pause 1500ms
Type "clear; trec verify deploy.tape" Enter
Screen no styles
  |FAIL deploy.tape
  |  deploy.tape:4: Screen, after Type "staging" Enter:
  |  The screen is not as the tape has it. The program exited with code 0.
  |
  |  1 cell differs in text
  |  - the tape   + this run   ^ text
  |     0 │ Deploy to which stage? staging
  |  -  1 │ ✓ 3 services are live on staging, build {{number}}
  |  +  1 │ ✓ 2 services are live on staging, build {{number}}
  |       │   ^
  |
  |  If an earlier run changed files, put the starting files in a folder deploy.fixture beside the tape.
  |  If the change is intended: trec verify --update deploy.tape
  |  If that text differs on every run, write a placeholder such as {\{any}}.
  |
  |1 failed
  |>
Pause 5s
