/* Two of Ruby's forks end a process without any clean-up: Process.daemon ends the parent, and
 * IO.popen("-") ends the child after its block. They are told by the stack, so neither method is
 * replaced. */
#pragma once

void tm_forks_init(void);

/* In the forking thread, without the lock. */
void tm_forks_before(void);

/* In a child: when it has a spool, or has given up on one. */
void tm_forks_child_has_begun(void);

/* For the recorder's job. */
void tm_forks_follow_up(void);
