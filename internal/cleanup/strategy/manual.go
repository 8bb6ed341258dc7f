package strategy

// Manual releases nothing until the program calls cleanup.
var Manual = register("manual", 3, func(Tuning) Strategy { return Base{} })
