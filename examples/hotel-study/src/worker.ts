import "@twosided/study/worker";
