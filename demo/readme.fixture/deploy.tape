Start "./deploy"
Expect "which stage?"
Type "staging" Enter
Screen no styles
  |Deploy to which stage? staging
  |✓ 3 services are live on staging, build {{number}}
