question: Should single sign-on be part of the March release of Ledgerline, or wait for the June release?
options:
  - Include single sign-on in the March release
  - Leave single sign-on for the June release
sources:
  - sources
