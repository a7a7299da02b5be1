# make GAME=<the folder `game` of `paddock demo`>. RUNTIME is the folder of the runtime's sources.
PADDOCK ?= paddock
RUNTIME ?= $(firstword $(wildcard runtime ../runtime ../../libscene/runtime))
AS_FORM ?= incbin
CFLAGS ?= -std=c99 -O2 -Wall -Wextra -pedantic

drop: drop.c embedded/track.c $(wildcard $(RUNTIME)/*.c)
	$(CC) $(CFLAGS) -I$(RUNTIME) -Iembedded -o $@ $^

embedded/track.c: track.pdk
	$(PADDOCK) embed track.pdk -o embedded --as $(AS_FORM)

track.pdk: $(wildcard $(GAME)/Data/*)
	$(PADDOCK) pack $(GAME) -o $@ --only tracks/meadow_R01 --collision-only
