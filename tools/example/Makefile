# make GAME=<the folder `game` of `paddock demo`>, with the runtime's sources copied to ./runtime or named by RUNTIME.
PADDOCK ?= paddock
RUNTIME ?= runtime
AS_FORM ?= incbin
CFLAGS ?= -std=c99 -O2 -Wall -Wextra -pedantic

drop: drop.c embedded/track.c $(wildcard $(RUNTIME)/*.c)
	$(CC) $(CFLAGS) -I$(RUNTIME) -Iembedded -o $@ $^

embedded/track.c: track.pdk
	$(PADDOCK) embed track.pdk -o embedded --as $(AS_FORM)

track.pdk: $(wildcard $(GAME)/Data/*)
	$(PADDOCK) pack $(GAME) -o $@ --only tracks/meadow_R01 --collision-only
