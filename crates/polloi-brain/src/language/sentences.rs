//! A catalogue of the language, for menus and for the manual.

/// An example of one form of sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sentence {
    /// Where it goes.
    pub part: Part,
    /// The heading that it is listed under.
    pub group: &'static str,
    /// The example.
    pub text: &'static str,
    /// What it means, in one line.
    pub help: &'static str,
}

/// Where a [`Sentence`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// On a line of its own.
    Declaration,
    /// After `when`.
    Condition,
    /// After `then` or `on entry`.
    Action,
    /// Wherever a number goes.
    Value,
}

macro_rules! sentences {
    ($($part:ident $group:literal { $($text:literal => $help:literal,)* })*) => {
        &[$($(Sentence { part: Part::$part, group: $group, text: $text, help: $help },)*)*]
    };
}

/// Every form of sentence, with those of one part and of one group together.
pub const SENTENCES: &[Sentence] = sentences! {
    Declaration "Variables" {
        "remember score = 0" => "A number that each agent keeps, and that rules can change.",
        "remember courage = 0 to 100" => "Each agent starts at a number of its own in the range.",
        "setting gap = 2 m"
            => "A number that rules only read, and that a shot sets with `variables`.",
        "share goals = 0" => "One number for every agent of every brain that names it.",
        "setting sphere_range = 5 m" => "How far the built-in sphere reaches.",
    }
    Declaration "Senses" {
        "sense hearing = circle with range 10 m" => "All round the agent.",
        "sense sight = cone with range 10 m and angle 120"
            => "A sector ahead. The angle is its whole width.",
        "sense wedge = triangle with range 6 m and angle 60"
            => "A triangle ahead, with its tip at the agent.",
        "sense lane = rectangle with range 4 m and width 1 m" => "A strip ahead.",
        "sense sphere = circle with range 5 m blocked by walls"
            => "Any sense can be stopped by walls.",
    }
    Declaration "Structure" {
        "use wander" => "Takes in a preset's variables, senses, rules and states.",
        "rule name priority 1 when always then move forward"
            => "A rule. A higher priority goes first.",
        "state ATTACK" => "Starts a state. An agent begins in the first.",
        "on entry play cheer" => "Actions that are done once, on entering the state.",
        "switch to ATTACK when hp < 10" => "A transition.",
        "switch to REST 30% or ROAM 70% when time in state > 5 s"
            => "A transition to a state drawn by weight.",
        "switch to REST after 5 s" => "A transition after a time in the state.",
    }
    Condition "Logic" {
        "always" => "True.",
        "never" => "False.",
        "hp < 10 and mp < 10" => "The lesser truth. Also `&&`.",
        "hp < 10 or mp < 10" => "The greater truth. Also `||`.",
        "not (hp < 10 or mp < 10)" => "1 less the truth. Also `!`.",
    }
    Condition "Numbers" {
        "my hp < 10" => "Also `<=`, `is less than`, `is below` and `is at most`.",
        "my hp > 10" => "Also `>=`, `is more than`, `is above` and `is at least`.",
        "my hp = 10" => "Also `is`, and for the opposite `!=` and `is not`.",
        "my hp from 0 to 10" => "Within a range, ends included. Also `is between 0 and 10`.",
        "my hp < 10 fuzzy 5"
            => "Truth fades from 1 to 0 between 5 inside the limit and 5 outside it.",
        "my hp from 20 to 80 fuzzy 5, 10" => "The lower limit's fuzz, then the upper's.",
    }
    Condition "Others" {
        "someone in my sphere" => "Anybody, the fallen included. The best match becomes `them`.",
        "someone in my sphere with distance < 2 m" => "Somebody who is that near.",
        "someone in my sphere with angle from -90 to 0"
            => "Somebody in that direction. The left is positive.",
        "someone in my sphere with relative speedX < 2"
            => "Somebody whose velocity, less the agent's, is so.",
        "someone in my sphere with hp < 10" => "Straight after `with`, a variable is theirs.",
        "someone in my sphere with team red"
            => "Somebody of a team. Also `type walker` and `state ATTACK`.",
        "someone above me" => "Somebody who is higher. Also `below me`.",
        "someone in my sphere who is fallen" => "`who` takes whatever can be said of `they`.",
        "someone within 2 m on my left" => "The same tests, in few words. The sense is `sphere`.",
        "nobody in my sphere" => "Nobody matches. Also `no enemy` and `no friend`.",
        "an enemy in my sphere" => "One of another team, who is not beaten.",
        "a friend in my sphere" => "One of the same team, who is not beaten.",
        "no enemies are left" => "Every enemy in the shot is beaten.",
    }
    Condition "People" {
        "I have a master" => "Also `a goal`, `an opponent`, and `no master`.",
        "I am in state ATTACK"
            => "`they are`, `my master is` and `my opponent is` work wherever `I am` does.",
        "I am in team red" => "The agent's team.",
        "I am of type walker" => "The agent's type.",
        "I am playing cheer" => "An action or a group is playing, or the gait is `idle`, `walk` or `run`.",
        "I am busy" => "Any action is playing.",
        "I am beaten" => "Its energy is 0 or less. The opposite is `alive`.",
        "I am fallen" => "It is falling, or lies on the ground. Also `I am down`.",
        "I am hit" => "A blow landed on it in the last step.",
        "I am engaged" => "It has an opponent.",
        "my master is an enemy" => "Also `a friend`.",
    }
    Condition "Places" {
        "I am in bound[0]" => "Inside a bound.",
        "I am at spot[0]" => "Within a spot's radius. Also `I have reached spot[0]`.",
        "spot[0] is on LEFT" => "Its angle is above 0. Also `on RIGHT`, `in front` and `behind`.",
        "my master is on LEFT" => "The same, of a person.",
        "spot[0] is above me" => "Its elevation angle is above 0. Also `below me`, `on UP` and `on DOWN`.",
        "spot(0) to me distance < 8" => "The same as `distance to spot[0] < 8`.",
        "spot[0] is within 2 m" => "The same as `distance to spot[0] <= 2 m`.",
        "I see shape[0]"
            => "It is in the sense `sight`, or in the sphere if there is no such sense.",
        "spot[0] is in my sphere" => "It is in that sense.",
        "spot[hp] exists" => "There is such a place.",
    }
    Condition "Roads" {
        "I am on road[0]" => "On a road. `road` alone is the nearest.",
        "I am in path[0]" => "Inside a path.",
        "I am on road and it points to LEFT"
            => "The road's flow is to the agent's left. Also `RIGHT`, `forward` and `back`.",
        "I am on flow and it points to LEFT"
            => "In a road's edge region, where its flow turns inwards.",
        "I am in path[0] and it points to UP" => "The path rises there. Also `DOWN`.",
        "I am on the edge of path[0]" => "In the edge region of that road or path.",
    }
    Condition "Python" {
        "maya python:exampleScript() return value > 3"
            => "Tests what a function of the shot's script returns. Also `python:exampleScript() > 3`.",
    }
    Condition "Time and chance" {
        "chance 30% a second"
            => "Drawn at every step, so that it comes true within a second that often.",
        "chance 30% once"
            => "Drawn once for each stay in a state, or for the shot if there are no states.",
        "every 2 s"
            => "True for one step in each period, which each agent starts at a time of its own.",
        "frame >= 100" => "From a frame on. With `=`, for the first step at or after it.",
        "time in state > 5 s" => "Since the agent entered its state.",
        "timer bout > 2 s" => "Since `start timer bout`.",
    }
    Condition "Dynamics" {
        "marked bone collideBy:_KINEPRIM_" => "A shape met some part of its body in the last step.",
        "I am hit by shape ball"
            => "Also `by any shape`, `by a shape tagged car`, `by someone`, `by my opponent` and `by anything`.",
        "my head is hit by shape ball" => "A part of the body, or a joint that it carries.",
        "I am hit by anything harder than 3 m/s" => "By how fast the two closed. Also `softer than`.",
        "I am limp" => "Physics moves it. Also `my dynamics are enabled`.",
        "I am at rest" => "It is down, and has stopped moving.",
    }
    Action "Moving" {
        "move forward as speed 1.5 m/s"
            => "Also `backward`, `left` and `right`. With no speed, at its pace.",
        "climb at 1 m/s" => "In a flock, besides its other moves. Also `move UP`, `dive` and `move DOWN`.",
        "stop" => "Stands still.",
        "go to spot[0]" => "Goes to a place, and stays there. `at 2 m/s` gives a speed.",
        "go to a random spot" => "Draws another when it arrives. `tagged shop` narrows the choice.",
        "go to spot[0] by frame 100" => "At the speed that gets it there on that frame.",
        "follow my master" => "Stays behind it.",
        "follow my master at 2 m as speed 3 m/s" => "The gap, then the top speed.",
        "follow road[0]"
            => "Goes with the flow of a road or a path, or with `backwards` against it.",
        "keep 1 m from my opponent" => "Closes in or backs off.",
        "flee from shape[0] at 4 m/s" => "Heads straight away from a place.",
        "set position to spot[0]" => "Jumps there, as a cut.",
        "leave the shot" => "Is gone for good.",
    }
    Action "Turning" {
        "rotate to LEFT as speed 120" => "Degrees a second. Also `turn left at 120`, and `RIGHT`.",
        "turn left at 120 smooth 0.5 s"
            => "Any lasting action can be smoothed: its strength takes that long to follow.",
        "turn towards spot[0] at 90" => "No faster than that, or than 120 degrees a second.",
        "rotate to UP as speed 30" => "In a flock, raises its nose. Also `DOWN`.",
        "turn away from spot[0]" => "Until it is behind.",
        "turn to heading 90" => "0 faces +Z and 90 faces +X.",
        "face my opponent" => "Whichever way the agent moves.",
        "set heading to 90" => "At once.",
    }
    Action "Animation" {
        "play action:walk" => "Also `play walk`. `idle`, `walk` and `run` choose the gait.",
        "play cheer" => "Plays a clip of one of the character's actions, or of a group.",
        "play action:attack, upper, right"
            => "Also `play attack upper right`. Plays a clip that has the most of these tags.",
        "play cheer on my upper body" => "The legs and the travel stay with the gait.",
        "look at my opponent" => "Turns the head and the neck, over any gait or action.",
        "drop sword" => "Lets go of each prop that has that name, or that word in its name.",
        "drop my props" => "Lets go of all that can be dropped.",
        "change all actions playback speed 0.5" => "Scales both the clip and the travel.",
    }
    Action "Variables" {
        "set hp value 11" => "Also `set hp to 11`.",
        "change hp as speed -5" => "By that much a second. Also `decrease hp by 5 a second`.",
        "add 1 to hp" => "At every step in which the rule holds. Also `increase hp by 1`.",
        "subtract 1 from hp" => "Also `decrease hp by 1`.",
        "start timer bout" => "Sets a timer to 0. It needs no declaration.",
        "switch to ATTACK" => "Enters a state.",
    }
    Action "Others" {
        "make them my master" => "The one sensed becomes its master.",
        "forget my master" => "It has none.",
        "challenge them" => "The two become opponents, if neither has one.",
        "strike my opponent for 20"
            => "Plays `attack`, and takes that much energy if the blow lands.",
        "strike my opponent for 20 with lower" => "The same, with a clip that has these tags.",
        "leave my opponent" => "They are opponents no more.",
    }
    Action "Python" {
        "python:reset()" => "Calls a function of the shot's script, once the step is over.",
    }
    Action "Proxies" {
        "show aggression" => "Others clear a lane ahead of it, for as long as the rule holds.",
        "show authority" => "Others keep off it and its trail.",
        "take priority at spot[0]" => "Others stand back from the place as it nears.",
        "protect my master" => "Strangers keep away from that one. Also `them` and `myself`.",
        "show aggression with strength 2" => "Any proxy takes a strength, from 0 to 5.",
        "show no aggression"
            => "Overrides its type's setting. Also `no authority`, `take no priority` and `protect nobody`.",
    }
    Action "Dynamics" {
        "enable dynamics" => "It falls as a rag-doll, from its pose and with its velocity.",
        "disable dynamics" => "It gets up from where it lies.",
    }
    Value "Own" {
        "my hp" => "A variable. `my` can be left out.",
        "my speed" => "How fast it is going.",
        "my pace" => "The speed that it prefers.",
        "my impact speed"
            => "How fast the hardest collision of the last step closed. `on my head` and `from shape ball` narrow it.",
        "my heading" => "From -180 to 180.",
        "my radius" => "That of its body.",
        "my number" => "Its number in the shot, from 0.",
        "my position in X" => "Also `Y` and `Z`, in the shot's axes.",
        "my velocity of translation in X" => "Also `my velocity in X` and `my speedX`.",
    }
    Value "Others" {
        "their hp" => "Any of the numbers above, of the one sensed.",
        "my master's hp" => "The same, of its master or its opponent.",
        "distance" => "To the one sensed, over the ground.",
        "angle" => "To the one sensed, from -180 to 180, with the left positive.",
        "relative height" => "How far above the agent they are.",
        "elevation angle" => "Up to them, from -90 to 90.",
        "relative heading" => "The way that they face, from the agent's own.",
        "relative speed"
            => "The length of their velocity less the agent's. `relative speedX` is one part.",
        "closing speed" => "How fast the distance shrinks.",
        "number of people in my sphere with distance < 2 m"
            => "The sum of their truths. Also `enemies` and `friends`.",
        "enemies left" => "Those in the shot who are not beaten. Also `friends` and `people`.",
    }
    Value "Places" {
        "distance to spot[0]" => "To a spot's centre, or the nearest part of anything else.",
        "angle to the nearest shape" => "Every measure of the one sensed takes `to` and a place.",
        "distance to (0, 0, 0)" => "To a point, in the shot's units and axes.",
        "distance to my goal" => "Also `my start`.",
        "distance to the enemy front"
            => "To about the nearest enemies who are not beaten, however far off.",
        "direction of road[0]" => "The angle of its flow, with the left positive.",
        "my offset from road[0]" => "How far the agent is to the left of its middle.",
        "slope of path[0]" => "Degrees by which it rises, where the agent is.",
        "width of road[0]" => "Where the agent is.",
        "number of spots" => "Also `shapes`, `bounds`, `roads` and `paths`.",
    }
    Value "Time" {
        "the frame" => "The current frame.",
        "the time" => "Seconds since the first frame.",
        "time in state" => "Seconds since it entered its state.",
        "timer bout" => "Seconds since it was started, or a billion if it never was.",
        "attribute alarm" => "A keyed number of the shot.",
    }
    Value "Python" {
        "python:luck()" => "What a function of the shot's script returns for the agent.",
    }
    Value "Arithmetic" {
        "(hp + 1) * 2" => "Also `-`, `/`, `mod` and `^`.",
        "random(0, 1)" => "Drawn at every step.",
        "abs(hp)" => "Also `sign`, `floor`, `round` and `sqrt`.",
        "sin(90 degrees)" => "Also `cos`.",
        "min(hp, mp)" => "Of two numbers or more. Also `max`.",
        "clamp(hp, 0, 100)" => "No less than the second, and no more than the third.",
    }
};
